"""Erasure, holds, retention and subjects: what they cover, who sees them, and their journal."""
