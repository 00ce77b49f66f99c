"""What only the system of Zhou et al. 2020 and its experiments use."""
