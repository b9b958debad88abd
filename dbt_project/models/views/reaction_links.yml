models:
  - name: reaction_links
    description: One row for each of the five concepts that most raise the odds of a reaction.
    columns:
      - name: reaction
        description: A word that viewers use.
      - name: concept
        description: An adjective-noun pair, or a noun or an adjective alone.
      - name: odds_ratio
        description: How many times likelier the word is, against the others, when a picture shows the concept.
