"""A simulated curator, who makes gold annotations through the same functions as the desk."""

from bioid_app.review.simulation.runs import Simulation, simulate

__all__ = ["Simulation", "simulate"]
