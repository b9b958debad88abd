"""The recipe for the default model. Only this package needs the `deep` extra."""
