"""Test-then-train over a whole stream, and the trace that it leaves."""
