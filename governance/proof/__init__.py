"""What lets an auditor check the store: keys, checkpoints, the doctor, exports and their import."""
