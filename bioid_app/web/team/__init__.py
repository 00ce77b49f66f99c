"""The tabs of the Team page, and the cards of the Adjudication page."""
