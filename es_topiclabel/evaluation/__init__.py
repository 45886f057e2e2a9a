"""Runs methods on judged result lists and compares them. docs/evaluate.md defines every figure."""
