"""The balance lab: studies play numbered games into a tally, on any number of processes, and then report on it."""
