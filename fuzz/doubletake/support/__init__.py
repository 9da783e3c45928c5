"""Helpers that know nothing of games. Every other package may import them.

  errors, console, text     what reaches the user, and how it is made safe to print
  files, typed, redaction   reading and writing files, with checked types and without secrets
  cache, scratch            folders that outlast a run, and folders that must not
  process, family, cores    starting and watching child processes
  janitor, signals          cleaning up, however the harness ends
  git, checkout             reading the user's repository, and checking out other commits
"""
