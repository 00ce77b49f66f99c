"""Finds gene and protein mentions with a BiLSTM-CRF."""
