"""The `attendo-train` command. It gets a model and pairs of sentences with the service's help,
and hands them to `attendo_model.training`.
"""
