"""Reading prose and shell commands by rule. Nothing here needs a model."""
