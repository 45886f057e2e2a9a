"""Runs methods on result lists, judged or not, and compares them. docs/evaluate.md defines every figure."""
