"""Real servers for the tests: origins, and the gateway as a process."""
