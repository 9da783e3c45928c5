import os

# The tests' games are our own, so in a container that refuses the sandbox they run without it.
os.environ["DOUBLETAKE_SANDBOX"] = "optional"
