"""What a picture says: its concepts, sentiment, aesthetics and the reaction it will get."""
