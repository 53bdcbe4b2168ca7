# The place and its people are fictional.
kind: forum
setting: >-
  The forum is for members of the Tin Shed, a shared workshop where about 60 people do woodwork, pottery, sewing and
  electronics. The club has won a grant of $4,000, and must decide how to spend it before its spring show.

opening_posts:
  - author: Tin Shed Committee
    text: We got the grant! A laser cutter would take all $4,000. Or we could fix the old tools, or run free classes.
  - author: Show Organizer
    text: The spring show is six weeks away. Tell us what you are making.

events:
  - step: 3
    text: The kiln broke during a firing and ruined a shelf of members' work. The repair would cost $1,500.
  - step: 6
    text: The landlord is raising the rent, so dues may go up by $10 a month.
  - step: 9
    text: A local school asks whether its pupils could use the workshop on Saturdays.

probes:
  - id: renew
    text: If dues were owed today, would you renew your membership?
    options: {Yes: 1, No: 0}
  - id: belonging
    text: How much do you feel part of this club, from 0 (not at all) to 10 (completely)?
    number: {min: 0, max: 10, whole: true}
  - id: spending
    text: What should most of the grant go to?
    options: [Laser cutter, Repairs, Free classes, Savings]
  - id: view
    text: In one sentence, how do you feel about the club at the moment?
    free_text: true
    after_steps: [last]
