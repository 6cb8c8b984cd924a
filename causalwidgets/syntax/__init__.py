"""The cell language: one tokenizer, and a parser for graph statements and queries."""
