"""The prover: finds signatures and proofs, and explains leaks. The checker trusts none of it."""
