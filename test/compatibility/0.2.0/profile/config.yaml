agent:
  max_turns: 20
  verify_on_stop: true
