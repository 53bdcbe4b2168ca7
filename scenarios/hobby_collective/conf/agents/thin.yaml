# The people of default.yaml, with almost nothing known about them.
agents:
  - {name: Otto, persona: You belong to the club.}
  - {name: Mei, persona: You belong to the club.}
  - {name: Rosalind, persona: You belong to the club.}
  - {name: Tunde, persona: You belong to the club.}
  - {name: Bex, persona: You belong to the club.}
  - {name: Carmen, persona: You belong to the club.}
