"""Many cases: who runs them, what is kept of them, and how their failures become bugs."""
