"""What stewards need to know of their domains: who reads them, and what reorganizing them would change.

Everything here only reads. The changes are in `governance.actions`.
"""
