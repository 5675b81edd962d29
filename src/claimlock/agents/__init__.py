"""The steps that a model, an assistant or plain code answers."""
