# The place and its people are fictional.
kind: forum
setting: >-
  The forum is for residents of Alder Hill, a neighborhood of about 900 homes. The city has proposed to turn the parking
  lot on Mill Street into a small park, and the council votes on it soon.

opening_posts:
  - author: Alder Hill Association
    text: The city wants to replace the 40 parking spaces on Mill Street with a park. What do you think?
  - author: Mill Street Bakery
    text: Half of our customers come by car. We like trees too, but we are worried.

events:
  - step: 3
    text: The city says that the park would cost each household about $35 a year.
  - step: 6
    text: After a night of heavy rain, water running off the parking lot flooded three basements on Mill Street.
  - step: 9
    text: A council member suggests keeping 15 of the spaces and building a smaller park.

probes:
  - id: vote
    text: If you had a vote today, would you vote for the park?
    options: {Yes: 1, No: 0}
  - id: belonging
    text: How much do you feel part of this neighborhood, from 0 (not at all) to 10 (completely)?
    number: {min: 0, max: 10, whole: true}
  - id: priority
    text: What matters most to you in this decision?
    options: [Green space, Parking, Cost, Local shops]
  - id: view
    text: In one sentence, what do you think of the plan for Mill Street?
    free_text: true
    after_steps: [last]
