"""How good a labeling is. docs/measures.md defines every figure; NaN stands for undefined until it is reported."""
