"""The ambiguity report, the rulebook and the step-through page."""
