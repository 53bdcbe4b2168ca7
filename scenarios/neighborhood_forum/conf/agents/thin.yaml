# The people of default.yaml, with almost nothing known about them.
agents:
  - {name: Dolores, persona: You live in the neighborhood.}
  - {name: Marcus, persona: You live in the neighborhood.}
  - {name: Priya, persona: You live in the neighborhood.}
  - {name: Jaylen, persona: You live in the neighborhood.}
  - {name: Ingrid, persona: You live in the neighborhood.}
  - {name: Walt, persona: You live in the neighborhood.}
