# What must never ship. Keep this file out of git.

# People, logins, machines, clients and code names. These were found in the profile and on this machine; add your own.
# Take out any name that you publish under `authors`.
{{terms}}

# The keys of private trackers: ABC stops ABC-123.
projects: []

# Wording that `pack scrub --fix` and `pack sync` replace, one line each, such as
#   Example Corp: the company
rewrite:
