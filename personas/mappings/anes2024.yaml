# The ANES 2024 Time Series file as personas. personas/README.md describes the format.
# Each label is the codebook's own. The choice of fields and their wording are model-labelled.
# V242253x (reducing inequality) is left out: it is wrong in releases before that of 8 August 2025.
format: 1
name: anes2024
source: American National Election Studies, 2024 Time Series Study (electionstudies.org)
id_prefix: anes
weight: V240107a
missing: [-9, -8, -7, -6, -5, -4, -3, -2, -1]

shared:
  thermometer: &thermometer
    number: {min: 0, max: 100, unit: /100}
    missing: [998, 999]
  yes_no: &yes_no {1: yes, 2: no}
  mentioned: &mentioned {0: no, 1: yes}
  approve: &approve {1: approve strongly, 2: approve, 3: disapprove, 4: disapprove strongly}
  favor_4: &favor_4 {1: favor strongly, 2: favor, 3: oppose, 4: oppose strongly}
  favor_7: &favor_7
    1: favor a great deal
    2: favor moderately
    3: favor a little
    4: neither favor nor oppose
    5: oppose a little
    6: oppose moderately
    7: oppose a great deal
  agree: &agree
    1: agree strongly
    2: agree somewhat
    3: neither agree nor disagree
    4: disagree somewhat
    5: disagree strongly
  how_often: &how_often {1: always, 2: most of the time, 3: about half the time, 4: some of the time, 5: never}
  past_week: &past_week {1: all the time, 2: often, 3: sometimes, 4: rarely, 5: never}
  much_to_none: &much_to_none {1: a great deal, 2: a lot, 3: a moderate amount, 4: a little, 5: none}
  none_to_much: &none_to_much {1: none, 2: a little, 3: a moderate amount, 4: a lot, 5: a great deal}
  very_to_not: &very_to_not {1: extremely, 2: very, 3: moderately, 4: a little, 5: not at all}
  not_to_very: &not_to_very {1: not at all, 2: a little, 3: moderately, 4: very, 5: extremely}
  emotion: &emotion {1: not at all, 2: a little, 3: somewhat, 4: very, 5: extremely}
  describes: &describes {1: extremely, 2: very, 3: moderately, 4: slightly, 5: not at all}
  important: &important
    1: extremely important
    2: very important
    3: moderately important
    4: a little important
    5: not at all important
  likely: &likely {1: extremely likely, 2: very likely, 3: moderately likely, 4: slightly likely, 5: not at all likely}
  spending: &spending
    1: increase a lot
    2: increase a little
    3: keep the same
    4: decrease a little
    5: decrease a lot
  treats: &treats
    1: whites much better
    2: whites moderately better
    3: whites a little better
    4: both the same
    5: Blacks a little better
    6: Blacks moderately better
    7: Blacks much better
  hardworking: &hardworking
    1: very hard-working
    2: hard-working
    3: somewhat hard-working
    4: in between
    5: somewhat lazy
    6: lazy
    7: very lazy
  race: &race
    1: white
    2: Black
    3: Hispanic
    4: Asian or Pacific Islander
    5: Native American or other
    6: multiracial
  gender: &gender {1: man, 2: woman}
  education: &education
    1: less than high school
    2: high school
    3: some college
    4: bachelor's degree
    5: graduate degree
  agree_item: &agree_item
    1: Agree strongly
    2: Agree somewhat
    3: Neither agree nor disagree
    4: Disagree somewhat
    5: Disagree strongly
  trust: &trust {1: a lot, 2: somewhat, 3: not very much, 4: not at all}

traits:
  age:
    column: V241458x
    label: "PRE: SUMMARY: RESPONDENT AGE ON ELECTION DAY"
    number: {min: 18, max: 80}
  gender:
    column: V241550
    label: "PRE: WHAT IS R’S SEX? [REVISED]"
    values: *gender
  education:
    column: V241465x
    label: "PRE: SUMMARY: RESPONDENT 5 CATEGORY LEVEL OF EDUCATION"
    values: *education
  race:
    column: V241501x
    label: "PRE: SUMMARY: R SELF-IDENTIFIED RACE/ETHNICITY"
    values: *race
  party:
    column: V241227x
    label: "PRE: SUMMARY: PARTY ID"
    values: {1: Democrat, 2: Democrat, 3: Democrat, 4: Independent, 5: Republican, 6: Republican, 7: Republican}
  party_id:
    column: V241227x
    label: "PRE: SUMMARY: PARTY ID"
    values:
      1: Strong Democrat
      2: Not very strong Democrat
      3: Independent-Democrat
      4: Independent
      5: Independent-Republican
      6: Not very strong Republican
      7: Strong Republican
  region:
    column: V243007
    label: "SAMPLE: CENSUS REGION"
    values: {1: Northeast, 2: Midwest, 3: South, 4: West}

# The one field of life_narrative. Each line gives its first sentence whose fields the persona has.
# It may use only fields of phase 0.
narrative:
  - ["I am a {gender} aged {age}.", "I am a {gender}.", "I am aged {age}."]
  - ["I live in {state}.", "I live in the {region}."]
  - ["My marital status is {marital_status}."]
  - ["My level of education is {education}."]
  - ["I {work}, and my household's yearly income is {family_income}.", "I {work}.", "My household's yearly income is {family_income}."]
  - ["I think of myself as {social_class}."]
  - ["In politics I am {party_id}."]

modules:
  demographics:
    age:
      column: V241458x
      label: "PRE: SUMMARY: RESPONDENT AGE ON ELECTION DAY"
      number: {min: 18, max: 80}
      values: {80: "80 or older"}
    gender:
      column: V241550
      label: "PRE: WHAT IS R’S SEX? [REVISED]"
      values: *gender
    race:
      column: V241501x
      label: "PRE: SUMMARY: R SELF-IDENTIFIED RACE/ETHNICITY"
      values: *race
    education:
      column: V241465x
      label: "PRE: SUMMARY: RESPONDENT 5 CATEGORY LEVEL OF EDUCATION"
      values: *education
    family_income:
      column: V241567x
      label: "PRE: SUMMARY: TOTAL (HOUSEHOLD) INCOME [SIX CATEGORY]"
      values: {1: under $10k, 2: $10-30k, 3: $30-60k, 4: $60-100k, 5: $100-250k, 6: $250k or more}
    marital_status:
      column: V241459
      label: "PRE: MARITAL STATUS"
      values: {1: married, 2: married, 3: widowed, 4: divorced, 5: separated, 6: never married}
    sexuality:
      column: V241553
      label: "PRE: SEXUAL ORIENTATION OF R [REVISED]"
      values: {1: straight, 2: gay or lesbian, 3: bisexual, 4: something else}
    military:
      column: V241470
      label: "PRE: ARMED FORCES ACTIVE DUTY"
      values: {1: on active duty, 2: veteran, 3: never served}
    born_in:
      column: V241507
      label: "PRE: RS: BORN US, PUERTO RICO, OR SOME OTHER COUNTRY"
      values: {1: the US, 2: Puerto Rico, 3: a US territory, 4: another country}
    parents_born:
      column: V241506
      label: "PRE: NATIVE STATUS OF PARENTS"
      values: {1: both in the US, 2: one in the US, 3: both abroad}

  politics:
    party_id:
      column: V241227x
      label: "PRE: SUMMARY: PARTY ID"
      values:
        1: a strong Democrat
        2: a not very strong Democrat
        3: an independent who leans Democratic
        4: an independent
        5: an independent who leans Republican
        6: a not very strong Republican
        7: a strong Republican
    ideology:
      column: V241177
      label: "PRE: 7PT SCALE LIBERAL-CONSERVATIVE SELF-PLACEMENT"
      values:
        1: extremely liberal
        2: liberal
        3: slightly liberal
        4: moderate
        5: slightly conservative
        6: conservative
        7: extremely conservative
        99: haven't thought much about it
    follows_politics:
      column: V241004
      label: "PRE: HOW OFTEN DOES R PAY ATTENTION TO POLITICS AND ELECTIONS"
      values: *how_often
    interest_in_campaigns:
      column: V241005
      label: "PRE: HOW INTERESTED IN FOLLOWING CAMPAIGNS"
      values: {1: very much, 2: somewhat, 3: not much}
    country_is_heading:
      column: V241117
      label: "PRE: ARE THINGS IN THE COUNTRY ON RIGHT TRACK"
      values: {1: in the right direction, 2: down the wrong track}
    congress_job_performance:
      column: V241129x
      label: "PRE: SUMMARY: APPROVAL OF CONGRESS HANDLING ITS JOB"
      values: *approve
    biden_job_performance:
      column: V241137x
      label: "PRE: SUMMARY: APPROVE OR DISAPPROVE PRESIDENT HANDLING JOB"
      values: *approve
    biden_on_economy:
      column: V241143x
      label: "PRE: SUMMARY: APPROVE OR DISAPPROVE PRESIDENT HANDLING ECONOMY"
      values: *approve
    warmth_to_joe_biden:
      column: V241158
      label: "PRE: FEELING THERMOMETER: JOE BIDEN"
      <<: *thermometer
    warmth_to_donald_trump:
      column: V241157
      label: "PRE: FEELING THERMOMETER: DONALD TRUMP, REPUBLICAN PRESIDENTIAL CANDIDATE"
      <<: *thermometer
    warmth_to_kamala_harris:
      column: V241156
      label: "PRE: FEELING THERMOMETER: KAMALA HARRIS, DEMOCRATIC PRESIDENTIAL CANDIDATE"
      <<: *thermometer
    warmth_to_jd_vance:
      column: V241164
      label: "PRE: FEELING THERMOMETER: J.D. VANCE, REPUBLICAN VICE-PRESIDENTIAL CANDIDATE"
      <<: *thermometer
    warmth_to_democratic_party:
      column: V241166
      label: "PRE: FEELING THERMOMETER: DEMOCRATIC PARTY"
      <<: *thermometer
    warmth_to_republican_party:
      column: V241167
      label: "PRE: FEELING THERMOMETER: REPUBLICAN PARTY"
      <<: *thermometer
    vote_2016:
      column: V241108
      label: "PRE: RECALL OF 2016 PRESIDENTIAL VOTE CHOICE"
      values: {1: Hillary Clinton, 2: Donald Trump, 5: another candidate}
    voted_in_2024:
      column: V242095x
      label: "PRE-POST: SUMMARY: VOTER TURNOUT IN 2024"
      values: *mentioned
    vote_2024:
      column: V242096x
      label: "PRE-POST: SUMMARY: 2024 PRESIDENTIAL VOTE"
      values:
        1: Kamala Harris
        2: Donald Trump
        3: Robert F. Kennedy Jr.
        4: Cornel West
        5: Jill Stein
        6: another candidate
    cares_who_wins_presidency:
      column: V241210
      label: "PRE: HOW MUCH R CARES WHO WINS PRESIDENTIAL ELECTION [REVISED]"
      values: {1: a great deal, 2: a lot, 3: a moderate amount, 4: a little, 5: not at all}
    party_to_own_identity:
      column: V241228
      label: "PRE: PARTY IDENTITY IMPORTANCE"
      values: *important
    sees_harris_as_strong_leader:
      column: V241200
      label: "PRE: DEMOCRATIC PRESIDENTIAL CANDIDATE TRAIT: STRONG LEADERSHIP"
      values: *describes
    sees_harris_as_honest:
      column: V241203
      label: "PRE: DEMOCRATIC PRESIDENTIAL CANDIDATE TRAIT: HONEST"
      values: *describes
    sees_trump_as_strong_leader:
      column: V241205
      label: "PRE: REPUBLICAN PRESIDENTIAL CANDIDATE TRAIT: STRONG LEADERSHIP"
      values: *describes
    sees_trump_as_honest:
      column: V241208
      label: "PRE: REPUBLICAN PRESIDENTIAL CANDIDATE TRAIT: HONEST"
      values: *describes
    hopeful_about_country:
      column: V241118
      label: "PRE: HOW HOPEFUL R FEELS ABOUT HOW THINGS ARE GOING IN THE COUNTRY"
      values: *emotion
    angry_about_country:
      column: V241121
      label: "PRE: HOW ANGRY R FEELS ABOUT HOW THINGS ARE GOING IN THE COUNTRY"
      values: *emotion
    expects_accurate_vote_count:
      column: V241314
      label: "PRE: VOTES COUNTED ACCURATELY"
      values: {1: not at all, 2: a little, 3: moderately, 4: very, 5: completely}
    trust_in_election_officials:
      column: V241315
      label: "PRE: TRUST ELECTION OFFICIALS"
      values: *none_to_much
    satisfied_with_democracy:
      column: V242439
      label: "POST: CSES6-Q21: SATISFACTION WITH DEMOCRATIC PROCESS"
      values: {1: very, 2: fairly, 4: not very, 5: not at all}
    warmth_to_liberals:
      column: V242139
      label: "POST: FEELING THERMOMETER: LIBERALS"
      <<: *thermometer
    warmth_to_conservatives:
      column: V242142
      label: "POST: FEELING THERMOMETER: CONSERVATIVES"
      <<: *thermometer
    warmth_to_supreme_court:
      column: V242143
      label: "POST: FEELING THERMOMETER: US SUPREME COURT"
      <<: *thermometer
    warmth_to_congress:
      column: V242145
      label: "POST: FEELING THERMOMETER: CONGRESS"
      <<: *thermometer
    elections_make_government_listen:
      column: V241235
      label: "PRE: ELECTIONS MAKE GOVERNMENT PAY ATTENTION"
      values: {1: a good deal, 2: some, 3: not much}
    prefers_officials_who:
      column: V241338x
      label: "PRE: SUMMARY: PREFER GOV OFFICIAL WHO COMPROMISES/STICKS TO PRINCIPLES"
      values:
        1: "compromise, very strongly"
        2: "compromise, moderately"
        3: "compromise, slightly"
        4: "stick to principles, slightly"
        5: "stick to principles, moderately"
        6: "stick to principles, very strongly"
    vote_2020:
      column: V241106x
      label: "PRE: SUMMARY: RECALL OF LAST (2020) PRESIDENTIAL VOTE"
      values: {1: did not vote, 2: Joe Biden, 3: Donald Trump, 4: another candidate}
    afraid_about_country:
      column: V241119
      label: "PRE: HOW AFRAID R FEELS ABOUT HOW THINGS ARE GOING IN THE COUNTRY"
      values: *emotion
    warmth_to_tim_walz:
      column: V241165
      label: "PRE: FEELING THERMOMETER: TIM WALZ, DEMOCRATIC VICE-PRESIDENTIAL CANDIDATE"
      <<: *thermometer
    warmth_to_maga:
      column: V242148
      label: "POST: FEELING THERMOMETER: MAKE AMERICA GREAT AGAIN (MAGA)"
      <<: *thermometer
    warmth_to_fbi:
      column: V242154
      label: "POST: FEELING THERMOMETER: FEDERAL BUREAU OF INVESTIGATION (FBI)"
      <<: *thermometer

  economy:
    work:
      column: V241471
      label: "PRE: R WORKED FOR PAY LAST WEEK"
      values: {1: worked for pay last week, 2: did not work for pay last week}
    union_household:
      column: V241497
      label: "PRE: ANYONE IN HH BELONG TO LABOR UNION"
      values: *yes_no
    owns_stocks:
      column: V241554
      label: "PRE: MONEY INVESTED IN STOCK MARKET"
      values: *yes_no
    worried_about_own_finances:
      column: V241539
      label: "PRE: HOW WORRIED IS R ABOUT CURRENT FINANCIAL SITUATION"
      values: *very_to_not
    can_pay_rent_or_mortgage:
      column: V241540
      label: "PRE: HOW LIKELY R ABLE TO MAKE ALL HOUSING PAYMENTS IN NEXT 12 MONTHS"
      values: *likely
    own_finances_next_year:
      column: V241452
      label: "PRE: R HOW MUCH BETTER OR WORSE OFF FINANCIALLY NEXT YEAR"
      values: {1: much better, 2: somewhat better, 3: about the same, 4: somewhat worse, 5: much worse}
    national_economy_next_year:
      column: V241297x
      label: "PRE: SUMMARY: ECONOMY BETTER OR WORSE IN NEXT 12 MONTHS"
      values: {1: much better, 2: somewhat better, 3: about the same, 4: somewhat worse, 5: much worse}
    income_gap_vs_20_years_ago:
      column: V241363x
      label: "PRE: SUMMARY: HOW MUCH LARGER IS INCOME GAP TODAY"
      values: {1: much larger, 2: somewhat larger, 3: about the same, 4: somewhat smaller, 5: much smaller}
    new_import_limits:
      column: V242226x
      label: "POST: SUMMARY: FAVOR/OPPOSE NEW LIMITS ON IMPORTS"
      values: *favor_4
    free_trade_deals:
      column: V242346x
      label: "POST: SUMMARY: FAVOR/OPPOSE FREE TRADE AGREEMENTS"
      values: *favor_7
    chance_to_get_ahead_in_america:
      column: V242311
      label: "POST: HOW MUCH OPPORTUNITY IN AMERICA FOR AVERAGE PERSON TO GET AHEAD"
      values: *much_to_none
    moving_up_vs_20_years_ago:
      column: V242314x
      label: "POST: SUMMARY: ECONOMIC MOBILITY"
      values:
        1: a great deal easier
        2: moderately easier
        3: a little easier
        4: the same
        5: a little harder
        6: moderately harder
        7: a great deal harder
    warmth_to_labor_unions:
      column: V242140
      label: "POST: FEELING THERMOMETER: LABOR UNIONS"
      <<: *thermometer
    warmth_to_big_business:
      column: V242141
      label: "POST: FEELING THERMOMETER: BIG BUSINESS"
      <<: *thermometer
    social_class:
      column: V242337
      label: "POST: HOW WOULD R DESCRIBE SOCIAL CLASS [EGSS]"
      values: {1: lower class, 2: working class, 3: middle class, 4: upper class}
    employment:
      column: V241488x
      label: "PRE: SUMMARY: R OCCUPATION STATUS 1 DIGIT"
      values:
        1: working now
        2: temporarily laid off
        4: unemployed
        5: retired
        6: permanently disabled
        7: homemaker
        8: student
    home_is:
      column: V241530
      label: "PRE: HOME TENURE CPS"
      values: {1: owned or being bought, 2: rented, 3: occupied without rent}

  health:
    has_health_insurance:
      column: V241571
      label: "PRE: DOES R HAVE HEALTH INSURANCE"
      values: *yes_no
    concerned_about_losing_insurance:
      column: V241572
      label: "PRE: R CONCERNED ABOUT LOSING HEALTH INSURANCE"
      values: *not_to_very
    concerned_about_health_costs:
      column: V241573
      label: "PRE: R CONCERNED ABOUT PAYING FOR HEALTH CARE"
      values: *not_to_very
    trouble_concentrating:
      column: V241570
      label: "PRE: TROUBLE CONCENTRATING IN PAST WEEK"
      values: *past_week
    satisfied_with_life:
      column: V241621
      label: "PRE: HOW SATISFIED IS R WITH LIFE"
      values: *describes
    school_vaccine_requirements:
      column: V242319x
      label: "POST: SUMMARY: FAVOR/OPPOSE REQUIRING VACCINES IN SCHOOLS"
      values: *favor_7
    vaccine_benefits_vs_risks:
      column: V242357x
      label: "POST: SUMMARY: HEALTH BENEFITS OF VACCINATIONS OUTWEIGH RISKS"
      values:
        1: benefits much greater
        2: benefits moderately greater
        3: benefits slightly greater
        4: no difference
        5: risks slightly greater
        6: risks moderately greater
        7: risks much greater
    government_on_opioids_should_do:
      column: V242335x
      label: "POST: SUMMARY SHOULD GOVERNMENT DO MORE/LESS ABOUT OPIOID DRUG ADDICTION"
      values:
        1: a great deal more
        2: moderately more
        3: a little more
        4: the same amount
        5: a little less
        6: moderately less
        7: a lot less
    has_health_condition:
      column: V241574a
      label: "PRE: DOES R HAVE ANY OF THESE CONDITIONS - HEALTH RELATED CONDITION"
      values: *mentioned
    has_mental_health_condition:
      column: V241574b
      label: "PRE: DOES R HAVE ANY OF THESE CONDITIONS - MENTAL HEALTH CONDITION"
      values: *mentioned

  social_context:
    trusts_other_people:
      column: V241234
      label: "PRE: HOW OFTEN CAN PEOPLE BE TRUSTED"
      values: *how_often
    warmth_to_feminists:
      column: V242138
      label: "POST: FEELING THERMOMETER: FEMINISTS"
      <<: *thermometer
    warmth_to_gays_and_lesbians:
      column: V242144
      label: "POST: FEELING THERMOMETER: GAY MEN AND LESBIANS"
      <<: *thermometer
    warmth_to_muslims:
      column: V242146
      label: "POST: FEELING THERMOMETER: MUSLIMS"
      <<: *thermometer
    warmth_to_police:
      column: V242150
      label: "POST: FEELING THERMOMETER: POLICE"
      <<: *thermometer
    warmth_to_transgender_people:
      column: V242151
      label: "POST: FEELING THERMOMETER: TRANSGENDER PEOPLE"
      <<: *thermometer
    warmth_to_nra:
      column: V242153
      label: "POST: FEELING THERMOMETER: NATIONAL RIFLE ASSOCIATION (NRA)"
      <<: *thermometer
    warmth_to_rural_americans:
      column: V242155
      label: "POST: FEELING THERMOMETER: RURAL AMERICANS"
      <<: *thermometer
    warmth_to_planned_parenthood:
      column: V242156
      label: "POST: FEELING THERMOMETER: PLANNED PARENTHOOD"
      <<: *thermometer
    guns_in_household:
      column: V241583
      label: "PRE: HOW MANY GUNS IN HOUSEHOLD"
      number: {min: 0, max: 99}
    police_use_too_much_force:
      column: V242336
      label: "POST: HOW OFTEN DO POLICE OFFICERS USE MORE FORCE THAN NECESSARY"
      values: {1: never, 2: rarely, 3: about half the time, 4: most of the time, 5: all the time}
    political_violence_is_justified:
      column: V241579
      label: "PRE: IS IT JUSTIFIED FOR PEOPLE TO USE VIOLENCE TO PURSUE POLITICAL GOALS"
      values: {1: not at all, 2: a little, 3: a moderate amount, 4: a lot, 5: a great deal}
    offensive_speech:
      column: V241577
      label: "PRE: NEED TO BE MORE SENSITIVE TALKING OR PEOPLE TOO EASILY OFFENDED"
      values:
        1: the way people talk needs to change a lot
        2: the way people talk needs to change a little
        3: people are a little too easily offended
        4: people are much too easily offended
    self_censors:
      column: V241578
      label: "PRE: HOW OFTEN DOES R SELF CENSOR"
      values: {1: never, 2: rarely, 3: occasionally, 4: fairly often, 5: very often}
    answer_to_urban_unrest:
      column: V241397
      label: "PRE: BEST WAY TO DEAL WITH URBAN UNREST"
      values:
        1: "solve racism and police violence, strongly"
        2: solve racism and police violence
        3: "solve racism and police violence, slightly"
        4: in between
        5: "use force for law and order, slightly"
        6: use force for law and order
        7: "use force for law and order, strongly"
        99: haven't thought much about it
    ever_arrested:
      column: V242507
      label: "POST: HAS R EVER BEEN ARRESTED"
      values: *yes_no
    immigration_takes_jobs:
      column: V242228
      label: "POST: HOW LIKELY IMMIGRATION WILL TAKE AWAY JOBS"
      values: {1: extremely likely, 2: very likely, 3: somewhat likely, 4: not at all likely}
    warmth_to_jews:
      column: V242149
      label: "POST: FEELING THERMOMETER: JEWS"
      <<: *thermometer
    immigrants_for_the_economy:
      column: V242235
      label: "POST: ARE IMMIGRANTS GENERALLY GOOD OR BAD FOR AMERICA’S ECONOMY"
      values:
        1: extremely good
        2: moderately good
        3: slightly good
        4: neither good nor bad
        5: slightly bad
        6: moderately bad
        7: extremely bad

  racial_attitudes:
    warmth_to_hispanics:
      column: V242515
      label: "POST: FEELING THERMOMETER: HISPANICS"
      <<: *thermometer
    warmth_to_blacks:
      column: V242516
      label: "POST: FEELING THERMOMETER: BLACKS"
      <<: *thermometer
    warmth_to_illegal_immigrants:
      column: V242517
      label: "POST: FEELING THERMOMETER: ILLEGAL IMMIGRANTS"
      <<: *thermometer
    warmth_to_whites:
      column: V242518
      label: "POST: FEELING THERMOMETER: WHITES"
      <<: *thermometer
    warmth_to_black_lives_matter:
      column: V242152
      label: "POST: FEELING THERMOMETER: BLACK LIVES MATTER"
      <<: *thermometer
    whites_lose_jobs_to_minorities:
      column: V242519
      label: "POST: HOW LIKELY WHITES UNABLE TO FIND JOBS BECAUSE EMPLOYERS HIRING MINORITIES"
      values: *likely
    federal_government_treats:
      column: V242522x
      label: "POST: SUMMARY: FEDERAL GOVERNMENT TREATS BLACKS OR WHITES BETTER"
      values: *treats
    police_treat:
      column: V242525x
      label: "POST: SUMMARY: POLICE TREAT BLACKS OR WHITES BETTER"
      values: *treats
    discrimination_against_whites:
      column: V242552
      label: "POST: DISCRIMINATION IN THE US AGAINST WHITES"
      values: *much_to_none
    racial_discrimination_faced:
      column: V242559
      label: "POST: HOW MUCH DISCRIMINATION HAS R FACED PERSONALLY BECAUSE OR RACE/ETHNICITY"
      values: *much_to_none
    sees_whites_as:
      column: V242541
      label: "POST: STEREOTYPE: WHITES HARDWORKING"
      values: *hardworking
    sees_blacks_as:
      column: V242542
      label: "POST: STEREOTYPE: BLACKS HARDWORKING"
      values: *hardworking
    diversity_makes_america:
      column: V242349x
      label: "POST: SUMMARY: INCREASING DIVERSITY MADE US BETTER/WORSE PLACE TO LIVE"
      values: {1: a lot better, 2: a little better, 3: no different, 4: a little worse, 5: a lot worse}
    hiring_preference_for_blacks:
      column: V242241x
      label: "POST: SUMMARY: FAVOR/OPPOSE PREFERENTIAL HIRING/PROMOTION OF BLACKS"
      values: {1: strongly for, 2: for, 3: against, 4: strongly against}
    political_influence_of_whites:
      column: V242526
      label: "POST: HOW MUCH INFLUENCE DO WHITES HAVE IN US POLITICS"
      values: {1: too much, 2: about right, 3: too little}
    feels_concern_for_other_races:
      column: V242502
      label: "POST: HOW OFTEN DOES R HAVE CONCERNED FEELINGS FOR OTHER RACIAL/ETHNIC GROUPS"
      values: {1: extremely often, 2: very often, 3: somewhat often, 4: not too often, 5: not often at all}
    warmth_to_asian_americans:
      column: V242514
      label: "POST: FEELING THERMOMETER: ASIAN-AMERICANS"
      <<: *thermometer
    university_affirmative_action:
      column: V242245x
      label: "POST: SUMMARY: DOES R FAVOR/OPPOSE AFFIRMATIVE ACTION IN UNIVERSITIES"
      values: *favor_7
    campus_dei_policies:
      column: V241290x
      label: "PRE: SUMMARY APPROVE/DISAPPROVE DIVERSITY, EQUITY, AND INCLUSION (DEI)"
      values: *favor_7

  values_personality:
    prefers_child_independence_or_respect:
      column: V242260
      label: "POST: WHICH CHILD TRAIT MORE IMPORTANT: INDEPENDENCE OR RESPECT"
      values: {1: independence, 2: respect for elders, 3: both, 4: neither}
    prefers_child_curiosity_or_manners:
      column: V242261
      label: "POST: WHICH CHILD TRAIT MORE IMPORTANT: CURIOSITY OR GOOD MANNERS"
      values: {1: curiosity, 2: good manners, 3: both, 4: neither}
    prefers_child_obedience_or_self_reliance:
      column: V242262
      label: "POST: WHICH CHILD TRAIT MORE IMPORTANT: OBEDIENCE OR SELF-RELIANCE"
      values: {1: obedience, 2: self-reliance, 3: both, 4: neither}
    prefers_child_considerate_or_well_behaved:
      column: V242263
      label: "POST: WHICH CHILD TRAIT MORE IMPORTANT: CONSIDERATE OR WELL-BEHAVED"
      values: {1: considerate, 2: well behaved, 3: both, 4: neither}
    society_must_ensure_equal_opportunity:
      column: V242254
      label: "POST: SOCIETY SHOULD MAKE SURE EVERYONE HAS EQUAL OPPORTUNITY"
      values: *agree
    unequal_chances_are_no_big_problem:
      column: V242256
      label: "POST: NOT A BIG PROBLEM IF SOME HAVE MORE CHANCE IN LIFE"
      values: *agree
    man_works_and_woman_keeps_home:
      column: V242279x
      label: "POST: SUMMARY: BETTER/WORSE IF MAN WORKS AND WOMAN TAKES CARE OF HOME"
      values:
        1: much better
        2: somewhat better
        3: slightly better
        4: makes no difference
        5: slightly worse
        6: somewhat worse
        7: much worse
    trusts_scientists:
      column: V242420
      label: "POST: CSES6-Q07D: TRUST SCIENTISTS"
      values: *trust
    america_vs_other_countries:
      column: V242266x
      label: "POST: SUMMARY: US BETTER OR WORSE THAN MOST OTHER COUNTRIES"
      values: {1: a lot better, 2: somewhat better, 3: the same, 4: somewhat worse, 5: a lot worse}

  media_consumption:
    trust_in_news_media:
      column: V241335
      label: "PRE: HOW MUCH TRUST IN NEWS MEDIA"
      values: *none_to_much
    campaign_news_from_tv:
      column: V241600a
      label: "PRE: MEDIA R USED TO FOLLOW PRESIDENTIAL CAMPAIGN: TV PROGRAMS [MENTION]"
      values: *mentioned
    campaign_news_from_newspapers:
      column: V241600b
      label: "PRE: MEDIA R USED TO FOLLOW PRESIDENTIAL CAMPAIGN: NEWSPAPERS [MENTION]"
      values: *mentioned
    campaign_news_from_internet:
      column: V241600c
      label: "PRE: MEDIA R USED TO FOLLOW PRESIDENTIAL CAMPAIGN: INTERNET SITES [MENTION]"
      values: *mentioned
    campaign_news_from_radio:
      column: V241600d
      label: "PRE: MEDIA R USED TO FOLLOW PRESIDENTIAL CAMPAIGN: RADIO NEWS [MENTION]"
      values: *mentioned
    uses_facebook:
      column: V242577a
      label: "POST: WHICH SOCIAL MEDIA PLATFORMS R VISITED - FACEBOOK [MENTION]"
      values: *mentioned
    uses_twitter:
      column: V242577b
      label: "POST: WHICH SOCIAL MEDIA PLATFORMS R VISITED - TWITTER [MENTION]"
      values: *mentioned
    uses_instagram:
      column: V242577c
      label: "POST: WHICH SOCIAL MEDIA PLATFORMS R VISITED - INSTAGRAM [MENTION]"
      values: *mentioned
    uses_reddit:
      column: V242577d
      label: "POST: WHICH SOCIAL MEDIA PLATFORMS R VISITED - REDDIT [MENTION]"
      values: *mentioned
    uses_youtube:
      column: V242577e
      label: "POST: WHICH SOCIAL MEDIA PLATFORMS R VISITED - YOUTUBE [MENTION]"
      values: *mentioned
    checks_facebook:
      column: V242578
      label: "POST: HOW OFTEN USE FACEBOOK"
      values:
        1: many times a day
        2: a few times a day
        3: about once a day
        4: a few times a week
        5: about once a week
        6: once or twice a month
        7: less than once a month
    trusts_traditional_media:
      column: V242422
      label: "POST: CSES6-Q07F: TRUST TRADITIONAL MEDIA"
      values: *trust
    trusts_social_media:
      column: V242423
      label: "POST: CSES6-Q07G: TRUST SOCIAL MEDIA"
      values: *trust
    uses_tiktok:
      column: V242577g
      label: "POST: WHICH SOCIAL MEDIA PLATFORMS R VISITED - TIKTOK [MENTION]"
      values: *mentioned

  religion_community:
    religion:
      column: V241422
      label: "PRE: WHAT IS PRESENT RELIGION OF R"
      values: {
        1: Protestant, 2: Roman Catholic, 3: Orthodox Christian, 4: Latter-day Saint, 5: Jewish, 6: Muslim,
        7: Buddhist, 8: Hindu, 9: atheist, 10: agnostic, 11: something else, 12: nothing in particular}
    religion_in_own_life:
      column: V241420
      label: "PRE: IS RELIGION IMPORTANT PART OF R LIFE [REVISED]"
      values: *important
    the_bible_is:
      column: V241421
      label: "PRE: IS BIBLE WORD OF GOD OR MEN"
      values: {1: the literal word of God, 2: "the word of God, not all literal", 3: a book written by men}
      missing: [5]
    ever_attends_religious_services:
      column: V241439
      label: "PRE: EVER ATTEND CHURCH OR RELIGIOUS SERVICES"
      values: *yes_no
    warmth_to_christian_fundamentalists:
      column: V242137
      label: "POST: FEELING THERMOMETER: CHRISTIAN FUNDAMENTALISTS"
      <<: *thermometer
    warmth_to_christians:
      column: V242147
      label: "POST: FEELING THERMOMETER: CHRISTIANS"
      <<: *thermometer
    children_at_home:
      column: V241521
      label: "PRE: HOW MANY CHILDREN IN HH AGE 0-17"
      values: {
        0: no children, 1: one child, 2: two children, 3: three children, 4: four children, 5: five children,
        6: six children, 7: seven children, 8: eight children, 9: more than eight children}

  local_context:
    state:
      column: V243001
      label: "SAMPLE: SAMPLE LOCATION STATE POSTAL ABBREVIATION"
      values: {
        AL: Alabama, AK: Alaska, AZ: Arizona, AR: Arkansas, CA: California, CO: Colorado, CT: Connecticut,
        DE: Delaware, DC: District of Columbia, FL: Florida, GA: Georgia, HI: Hawaii, ID: Idaho, IL: Illinois,
        IN: Indiana, IA: Iowa, KS: Kansas, KY: Kentucky, LA: Louisiana, ME: Maine, MD: Maryland, MA: Massachusetts,
        MI: Michigan, MN: Minnesota, MS: Mississippi, MO: Missouri, MT: Montana, NE: Nebraska, NV: Nevada,
        NH: New Hampshire, NJ: New Jersey, NM: New Mexico, NY: New York, NC: North Carolina, ND: North Dakota,
        OH: Ohio, OK: Oklahoma, OR: Oregon, PA: Pennsylvania, RI: Rhode Island, SC: South Carolina, SD: South Dakota,
        TN: Tennessee, TX: Texas, UT: Utah, VT: Vermont, VA: Virginia, WA: Washington, WV: West Virginia,
        WI: Wisconsin, WY: Wyoming}
    region:
      column: V243007
      label: "SAMPLE: CENSUS REGION"
      values: {1: Northeast, 2: Midwest, 3: South, 4: West}
    grew_up_in:
      column: V241529
      label: "PRE: WHERE R GREW UP"
      values: {
        1: Alabama, 2: Alaska, 4: Arizona, 5: Arkansas, 6: California, 8: Colorado, 9: Connecticut, 10: Delaware,
        11: District of Columbia, 12: Florida, 13: Georgia, 15: Hawaii, 16: Idaho, 17: Illinois, 18: Indiana,
        19: Iowa, 20: Kansas, 21: Kentucky, 22: Louisiana, 23: Maine, 24: Maryland, 25: Massachusetts, 26: Michigan,
        27: Minnesota, 28: Mississippi, 29: Missouri, 30: Montana, 31: Nebraska, 32: Nevada, 33: New Hampshire,
        34: New Jersey, 35: New Mexico, 36: New York, 37: North Carolina, 38: North Dakota, 39: Ohio, 40: Oklahoma,
        41: Oregon, 42: Pennsylvania, 44: Rhode Island, 45: South Carolina, 46: South Dakota, 47: Tennessee,
        48: Texas, 49: Utah, 50: Vermont, 51: Virginia, 53: Washington, 54: West Virginia, 55: Wisconsin,
        56: Wyoming, 57: Puerto Rico, 58: a US territory, 59: another country}
    registered_to_vote_in:
      column: V242058x
      label: "PRE-POST: SUMMARY: STATE OF REGISTRATION (ALL REGISTERED VOTERS)"
      values: {
        1: Alabama, 2: Alaska, 4: Arizona, 5: Arkansas, 6: California, 8: Colorado, 9: Connecticut, 10: Delaware,
        11: District of Columbia, 12: Florida, 13: Georgia, 15: Hawaii, 16: Idaho, 17: Illinois, 18: Indiana,
        19: Iowa, 20: Kansas, 21: Kentucky, 22: Louisiana, 23: Maine, 24: Maryland, 25: Massachusetts, 26: Michigan,
        27: Minnesota, 28: Mississippi, 29: Missouri, 30: Montana, 31: Nebraska, 32: Nevada, 33: New Hampshire,
        34: New Jersey, 35: New Mexico, 36: New York, 37: North Carolina, 38: North Dakota, 39: Ohio, 40: Oklahoma,
        41: Oregon, 42: Pennsylvania, 44: Rhode Island, 45: South Carolina, 46: South Dakota, 47: Tennessee,
        48: Texas, 49: Utah, 50: Vermont, 51: Virginia, 53: Washington, 54: West Virginia, 55: Wisconsin,
        56: Wyoming}

  policy_positions:
    defense_spending:
      column: V241242
      label: "PRE: 7PT SCALE DEFENSE SPENDING: SELF-PLACEMENT"
      values:
        1: decrease greatly
        2: decrease
        3: decrease slightly
        4: keep about the same
        5: increase slightly
        6: increase
        7: increase greatly
        99: haven't thought much about it
    jobs_and_living_standards:
      column: V241252
      label: "PRE: 7PT SCALE GUARANTEED JOB-INCOME SCALE: SELF-PLACEMENT"
      values:
        1: "government should see to them, strongly"
        2: government should see to them
        3: "government should see to them, slightly"
        4: in between
        5: "each person on their own, slightly"
        6: each person on their own
        7: "each person on their own, strongly"
        99: haven't thought much about it
    spending_on_social_security:
      column: V241263x
      label: "PRE: SUMMARY: FEDERAL BUDGET SPENDING: SOCIAL SECURITY"
      values: *spending
    spending_on_public_schools:
      column: V241266x
      label: "PRE: SUMMARY: FEDERAL BUDGET SPENDING: PUBLIC SCHOOLS"
      values: *spending
    spending_on_border_security:
      column: V241269x
      label: "PRE: SUMMARY: FEDERAL BUDGET SPENDING: TIGHTENING BORDER SECURITY"
      values: *spending
    spending_on_fighting_crime:
      column: V241272x
      label: "PRE: SUMMARY: FEDERAL BUDGET SPENDING: DEALING WITH CRIME"
      values: *spending
    spending_on_welfare:
      column: V241275x
      label: "PRE: SUMMARY: FEDERAL BUDGET SPENDING: WELFARE PROGRAMS"
      values: *spending
    spending_on_highways:
      column: V241278x
      label: "PRE: SUMMARY: FEDERAL BUDGET SPENDING: BUILDING AND REPAIRING HIGHWAYS"
      values: *spending
    spending_on_aid_to_the_poor:
      column: V241281x
      label: "PRE: SUMMARY: FEDERAL BUDGET SPENDING: AID TO THE POOR"
      values: *spending
    voter_id_requirement:
      column: V241319x
      label: "PRE: SUMMARY: FAVOR/OPPOSE REQUIRING ID WHEN VOTING"
      values: *favor_7
    required_paid_parental_leave:
      column: V241369x
      label: "PRE: SUMMARY: REQUIRE EMPLOYERS TO OFFER PAID LEAVE TO PARENTS OF NEW CHILDREN"
      values: *favor_7
    ending_birthright_citizenship:
      column: V241389x
      label: "PRE: SUMMARY: FAVOR OR OPPOSE ENDING BIRTHRIGHT CITIZENSHIP"
      values: *favor_7
    mexico_border_wall:
      column: V241395x
      label: "PRE: SUMMARY: FAVOR OR OPPOSE BUILDING A WALL ON BORDER WITH MEXICO"
      values: *favor_7
    path_to_citizenship:
      column: V242234x
      label: "POST: SUMMARY: FAVOR/OPPOSE PROVIDING PATH TO CITIZENSHIP"
      values: *favor_7
    higher_tax_on_millionaires:
      column: V242316a
      label: "POST: FAVOR OR OPPOSE TAX ON MILLIONAIRES"
      values: {1: favor, 3: neither favor nor oppose, 2: oppose}
    minimum_wage_should_be:
      column: V242350
      label: "POST: SHOULD THE MINIMUM WAGE BE RAISED, KEPT THE SAME, OR LOWERED"
      values: {1: raised, 2: kept the same, 3: lowered, 4: eliminated}
    bathroom_of_identified_gender:
      column: V241372x
      label: "PRE: SUMMARY: APPROVE/DISAPPROVE TRANSGENDER PEOPLE USE BATHROOM THAT MATCHES GENDER IDENTITY"
      values: *favor_7
    ban_on_transgender_girls_in_girls_sports:
      column: V241375x
      label: "PRE: SUMMARY: FAVOR/OPPOSE BANNING TRANSGENDER GIRLS FROM K-12 GIRLS SPORTS"
      values: *favor_7
    weapons_for_ukraine:
      column: V241400x
      label: "PRE: SUMMARY: FAVOR/OPPOSE U.S. GIVING WEAPONS TO HELP UKRAINE FIGHT RUSSIA"
      values: *favor_7
    military_aid_for_israel:
      column: V241403x
      label: "PRE: SUMMARY: FAVOR/OPPOSE U.S. GIVING MILITARY ASSISTANCE TO ISRAEL"
      values: *favor_7

  civic_participation:
    went_to_campaign_event:
      column: V242012
      label: "POST: R GO TO ANY POLITICAL MEETINGS, RALLIES, SPEECHES, DINNERS"
      values: *yes_no
    showed_campaign_sign_or_button:
      column: V242013
      label: "POST: R WEAR CAMPAIGN BUTTON OR POST SIGN OR BUMPER STICKER"
      values: *yes_no
    worked_for_party_or_candidate:
      column: V242014
      label: "POST: R DO ANY (OTHER) WORK FOR PARTY OR CANDIDATE"
      values: *yes_no
    donated_to_candidate:
      column: V242015
      label: "POST: DID R CONTRIBUTE MONEY TO INDIVIDUAL CANDIDATE RUNNING FOR PUBLIC OFFICE"
      values: {1: "yes, to one", 2: "yes, to more than one", 3: no}
    protested_in_past_year:
      column: V242029
      label: "POST: HAS R IN PAST 12 MONTHS: JOINED A PROTEST MARCH, RALLY, OR DEMONSTRATION"
      values: *yes_no
    volunteered_in_past_year:
      column: V242035
      label: "POST: HAS R IN PAST 12 MONTHS: DONE ANY VOLUNTEER WORK"
      values: *yes_no
    days_a_week_talking_politics:
      column: V242025
      label: "POST: HOW MANY DAYS IN PAST WEEK DISCUSSED POLITICS WITH FAMILY OR FRIENDS"
      number: {min: 0, max: 7}

# Held out: no field above may give one away. A scale is written in its true order, whatever its codes.
items:
  - id: trust_government
    domain: politics
    column: V241229
    label: "PRE: HOW OFTEN TRUST GOVERNMENT IN WASHINGTON TO DO WHAT IS RIGHT [REVISED]"
    text: >-
      How much of the time can the federal government be trusted to do the right thing?
    scale: {1: Always, 2: Most of the time, 3: About half the time, 4: Some of the time, 5: Never}
  - id: government_run_for
    domain: politics
    column: V241231
    label: "PRE: GOVERNMENT RUN BY A FEW BIG INTERESTS OR FOR BENEFIT OF ALL"
    text: >-
      Is the government mostly run by a few big interests that look after themselves, or is it run for the good of
      everyone?
    options: {1: By a few big interests, 2: For the benefit of all the people}
  - id: government_waste
    domain: politics
    column: V241232
    label: "PRE: DOES GOVERNMENT WASTE MUCH TAX MONEY"
    text: >-
      How much of the money that we pay in taxes do people in government waste?
    scale: {1: A lot, 2: Some, 3: Not very much}
  - id: no_say
    domain: politics
    column: V242201
    label: "POST: [STD] HAVE NO SAY ABOUT WHAT GOVERNMENT DOES"
    text: >-
      How far do you agree or disagree with this statement? "People like me have no say in what the government does."
    scale: *agree_item
  - id: officials_dont_care
    domain: politics
    column: V242200
    label: "POST: [STD] PUBLIC OFFICIALS DON’T CARE WHAT PEOPLE THINK"
    text: >-
      How far do you agree or disagree with this statement? "Public officials care little about what people like me
      think."
    scale: *agree_item
  - id: economy_past_year
    domain: economy
    column: V241294x
    label: "PRE: SUMMARY: NATIONAL ECONOMY BETTER OR WORSE IN LAST YEAR"
    text: >-
      Over the past year, has the nation's economy become better, become worse or stayed about the same?
    scale: {1: Much better, 2: Somewhat better, 3: About the same, 4: Somewhat worse, 5: Much worse}
  - id: finances_past_year
    domain: economy
    column: V241451
    label: "PRE: R HOW MUCH BETTER OR WORSE OFF FINANCIALLY THAN 1 YEAR AGO"
    text: >-
      Compared with a year ago, how are you and any family who live with you doing financially?
    scale: {1: Much better off, 2: Somewhat better off, 3: About the same, 4: Somewhat worse off, 5: Much worse off}
  - id: government_services
    domain: economy
    column: V241239
    label: "PRE: 7PT SCALE SPENDING & SERVICES: SELF-PLACEMENT"
    text: >-
      Some people want the government to cut spending by providing fewer services, even in health and education.
      Others want it to provide many more services, even if spending rises. What should it provide?
    scale:
      1: Many fewer services
      2: Fewer services
      3: Slightly fewer services
      4: About the same services
      5: Slightly more services
      6: More services
      7: Many more services
    off_scale: {99: Haven't thought much about this}
  - id: affordable_care_act
    domain: health
    column: V242320
    label: "POST: PAPER: DOES R FAVOR OR OPPOSE OBAMACARE"
    text: >-
      Do you approve or disapprove of the Affordable Care Act of 2010, also known as Obamacare?
    scale:
      1: Approve a great deal
      2: Approve a moderate amount
      3: Approve a little
      4: Neither approve nor disapprove
      5: Disapprove a little
      6: Disapprove a moderate amount
      7: Disapprove a great deal
  - id: health_insurance
    domain: health
    column: V241245
    label: "PRE: 7PT SCALE GOV-PRIVATE MEDICAL INSURANCE SCALE: SELF-PLACEMENT"
    text: >-
      Some people want a government insurance plan that covers everyone's medical and hospital costs. Others want
      people to pay those costs through private insurance. Where do you stand?
    scale:
      1: Strongly for a government plan
      2: Moderately for a government plan
      3: Slightly for a government plan
      4: Midway between the two
      5: Slightly for private insurance
      6: Moderately for private insurance
      7: Strongly for private insurance
    off_scale: {99: Haven't thought much about this}
  - id: immigration_level
    domain: social_context
    column: V242227
    label: "POST: WHAT SHOULD IMMIGRATION LEVELS BE"
    text: >-
      What should happen to the number of immigrants who are allowed to come and live in the United States?
    scale: {1: Increased a lot, 2: Increased a little, 3: Left the same, 4: Decreased a little, 5: Decreased a lot}
  - id: legacy_of_slavery
    domain: racial_attitudes
    column: V242301
    label: "POST: AGREE/DISAGREE: PAST SLAVERY & DISCRIMINATION MAKE IT DIFFICULT FOR BLACKS"
    text: >-
      How far do you agree or disagree with this statement? "Generations of slavery and discrimination have made it
      hard for Black people to work their way out of the lower class."
    scale: *agree_item
  - id: try_harder
    domain: racial_attitudes
    column: V242303
    label: "POST: AGREE/DISAGREE: IF BLACKS TRIED HARDER THEY’D BE AS WELL OFF AS WHITES"
    text: >-
      How far do you agree or disagree with this statement? "It comes down to some people not trying hard enough: if
      Black people only tried harder, they could be as well off as white people."
    scale: *agree_item
  - id: aid_to_blacks
    domain: racial_attitudes
    column: V241255
    label: "PRE: 7PT SCALE GOV ASSISTANCE TO BLACKS SCALE: SELF-PLACEMENT"
    text: >-
      Some people think that the federal government should do all it can to improve the social and economic position
      of Black people. Others think that it should make no special effort, because they should help themselves. Where
      do you stand?
    scale:
      1: Strongly for government help
      2: Moderately for government help
      3: Slightly for government help
      4: Midway between the two
      5: Slightly for helping themselves
      6: Moderately for helping themselves
      7: Strongly for helping themselves
    off_scale: {99: Haven't thought much about this}
  - id: discrimination_against_blacks
    domain: racial_attitudes
    column: V242549
    label: "POST: DISCRIMINATION IN THE US AGAINST BLACKS"
    text: >-
      How much discrimination do Black people face in the United States today?
    scale: {1: A great deal, 2: A lot, 3: A moderate amount, 4: A little, 5: None at all}
  - id: adjust_morals
    domain: values
    column: V242258
    label: "POST: THE WORLD IS CHANGING & WE SHOULD ADJUST VIEW OF MORAL BEHAVIOR"
    text: >-
      How far do you agree or disagree with this statement? "The world keeps changing, and we should adjust our view
      of moral behavior to fit."
    scale: *agree_item
    stand_in: The item on newer lifestyles, which ANES asked in neither 2020 nor 2024.
  - id: traditional_family
    domain: values
    column: V242259
    label: "POST: FEWER PROBLEMS IF THERE WAS MORE EMPHASIS ON TRADITIONAL FAMILY VALUES"
    text: >-
      How far do you agree or disagree with this statement? "This country would have far fewer problems if traditional
      family ties were given more weight."
    scale: *agree_item
  - id: same_sex_marriage
    domain: values
    column: V241382
    label: "PRE: R POSITION ON GAY MARRIAGE"
    text: >-
      What legal standing should gay and lesbian couples be able to have?
    scale: {1: Legal marriage, 2: Civil unions but not marriage, 3: No legal recognition}
  - id: death_penalty
    domain: social_context
    column: V241308x
    label: "PRE: SUMMARY: R FAVOR/OPPOSE DEATH PENALTY"
    text: >-
      Do you favor or oppose the death penalty for people convicted of murder?
    scale: {1: Favor strongly, 2: Favor not strongly, 3: Oppose not strongly, 4: Oppose strongly}
  - id: gun_access
    domain: social_context
    column: V242325
    label: "POST: SHOULD FEDERAL GOVERNMENT MAKE IT MORE DIFFICULT OR EASIER TO BUY A GUN"
    text: >-
      Should the federal government make buying a gun more difficult, make it easier, or keep the rules about the
      same?
    scale: {1: More difficult, 3: About the same, 2: Easier}
  - id: abortion
    domain: values
    column: V241302
    label: "PRE: STD ABORTION: SELF-PLACEMENT"
    text: >-
      When should the law permit abortion?
    scale:
      1: Never
      2: "Only for rape, incest or danger to the woman's life"
      3: "For other reasons too, once the need is clearly established"
      4: "Always, as a matter of personal choice"
    missing: [5]
  - id: emissions_regulation
    domain: economy
    column: V242324x
    label: "POST: SUMMARY: FAVOR/OPPOSE INCREASED REGULATION ON GREENHOUSE EMISSIONS"
    text: >-
      Do you favor or oppose more government regulation of businesses that emit a lot of the greenhouse gases linked
      to climate change?
    scale:
      1: Favor a great deal
      2: Favor a moderate amount
      3: Favor a little
      4: Neither favor nor oppose
      5: Oppose a little
      6: Oppose a moderate amount
      7: Oppose a great deal
