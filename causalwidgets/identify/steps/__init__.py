"""Derivations, written from the record that identification keeps."""
