"""The general taxonomy: broad subjects, each with a description and cue words. It is model-written."""
