# Names that must never be published. Keep this file out of git.

# People, logins, machines, clients and code names. These were found in the profile and on this machine; add your own.
# Remove any name that you want to publish under `authors` in pack.yaml.
{{terms}}

# The project keys of private issue trackers. For example, ABC makes ABC-123 an error.
projects: []

# Terms with a replacement, which `pack scrub --fix` and `pack sync` put in. Write one on each line, such as
#   Example Corp: the company
rewrite:
