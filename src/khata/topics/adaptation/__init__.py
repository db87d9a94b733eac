"""Fine-tuning, compressing and prompting a trained model."""
