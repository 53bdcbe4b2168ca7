format: 1
name: anes
generated: true
source: 'Generated with seed 2020, from statistics of: American National Election Studies, 2020 Time Series Study (electionstudies.org)'
modules:
  demographics:
  - age
  - gender
  - race
  - education
  - family_income
  - marital_status
  - sexuality
  - military
  - born_in
  - parents_born
  life_narrative:
  - summary
  politics:
  - party_id
  - ideology
  - follows_politics
  - interest_in_campaigns
  - country_is_heading
  - congress_job_performance
  - trump_job_performance
  - trump_on_economy
  - trump_on_covid
  - warmth_to_joe_biden
  - warmth_to_donald_trump
  - warmth_to_kamala_harris
  - warmth_to_mike_pence
  - warmth_to_barack_obama
  - warmth_to_democratic_party
  - warmth_to_republican_party
  - vote_2016
  - voted_in_2020
  - vote_2020
  - cares_who_wins_presidency
  - party_to_own_identity
  - sees_biden_as_strong_leader
  - sees_biden_as_honest
  - sees_trump_as_strong_leader
  - sees_trump_as_honest
  - hopeful_about_country
  - angry_about_country
  - expects_accurate_vote_count
  - trust_in_election_officials
  - satisfied_with_democracy
  - warmth_to_liberals
  - warmth_to_conservatives
  - warmth_to_supreme_court
  - warmth_to_congress
  - elections_make_government_listen
  - prefers_officials_who
  economy:
  - work
  - union_household
  - owns_stocks
  - worried_about_own_finances
  - can_pay_rent_or_mortgage
  - family_or_friend_lost_job_this_year
  - own_finances_next_year
  - national_economy_next_year
  - worried_about_national_economy
  - income_gap_vs_20_years_ago
  - new_import_limits
  - free_trade_deals
  - chance_to_get_ahead_in_america
  - moving_up_vs_20_years_ago
  - warmth_to_labor_unions
  - warmth_to_big_business
  - has_student_loans
  - ever_on_public_assistance
  - has_retirement_account
  - social_class
  health:
  - has_health_insurance
  - concerned_about_losing_insurance
  - concerned_about_health_costs
  - own_health
  - can_pay_health_costs
  - household_put_off_care_over_cost
  - trouble_concentrating
  - restless_sleep
  - household_tested_covid_positive
  - household_had_covid_symptoms
  - ever_smoked_100_cigarettes
  - satisfied_with_life
  - school_vaccine_requirements
  - vaccine_benefits_vs_risks
  - government_on_opioids_should_do
  - warmth_to_anthony_fauci
  - warmth_to_cdc
  social_context:
  - trusts_other_people
  - warmth_to_feminists
  - warmth_to_gays_and_lesbians
  - warmth_to_muslims
  - warmth_to_police
  - warmth_to_transgender_people
  - warmth_to_nra
  - warmth_to_rural_americans
  - warmth_to_planned_parenthood
  - warmth_to_ice_agency
  - warmth_to_metoo_movement
  - guns_in_household
  - police_use_too_much_force
  - political_violence_is_justified
  - offensive_speech
  - self_censors
  - answer_to_urban_unrest
  - ever_arrested
  - immigration_takes_jobs
  racial_attitudes:
  - warmth_to_hispanics
  - warmth_to_blacks
  - warmth_to_illegal_immigrants
  - warmth_to_whites
  - warmth_to_black_lives_matter
  - whites_lose_jobs_to_minorities
  - federal_government_treats
  - police_treat
  - discrimination_against_whites
  - racial_discrimination_faced
  - sees_whites_as
  - sees_blacks_as
  - diversity_makes_america
  - hiring_preference_for_blacks
  - political_influence_of_whites
  - feels_concern_for_other_races
  values_personality:
  - prefers_child_independence_or_respect
  - prefers_child_curiosity_or_manners
  - prefers_child_obedience_or_self_reliance
  - prefers_child_considerate_or_well_behaved
  - society_must_ensure_equal_opportunity
  - unequal_chances_are_no_big_problem
  - warmth_to_scientists
  - science_in_covid_decisions
  - man_works_and_woman_keeps_home
  - on_policy_trusts
  media_consumption:
  - trust_in_news_media
  - warmth_to_journalists
  - campaign_news_from_tv
  - campaign_news_from_newspapers
  - campaign_news_from_internet
  - campaign_news_from_radio
  - uses_facebook
  - uses_twitter
  - uses_instagram
  - uses_reddit
  - uses_youtube
  - checks_facebook
  religion_community:
  - religion
  - religion_in_own_life
  - the_bible_is
  - ever_attends_religious_services
  - warmth_to_christian_fundamentalists
  - warmth_to_christians
  - children_at_home
  local_context:
  - state
  - region
  - lives_in
  - grew_up_in
  - years_in_community
  policy_positions:
  - defense_spending
  - jobs_and_living_standards
  - spending_on_social_security
  - spending_on_public_schools
  - spending_on_border_security
  - spending_on_fighting_crime
  - spending_on_welfare
  - spending_on_highways
  - spending_on_aid_to_the_poor
  - voter_id_requirement
  - all_mail_elections
  - required_paid_parental_leave
  - transgender_people_should_use
  - ending_birthright_citizenship
  - mexico_border_wall
  - path_to_citizenship
  - higher_tax_on_millionaires
  - minimum_wage_should_be
  - government_reducing_inequality
  civic_participation:
  - went_to_campaign_event
  - showed_campaign_sign_or_button
  - worked_for_party_or_candidate
  - donated_to_candidate
  - protested_in_past_year
  - volunteered_in_past_year
items:
- id: trust_government
  text: How much of the time can the federal government be trusted to do the right thing?
  scale:
    Always: 1.0
    Most of the time: 2.0
    About half the time: 3.0
    Some of the time: 4.0
    Never: 5.0
  domain: politics
- id: government_run_for
  text: Is the government mostly run by a few big interests that look after themselves, or is it run for the good of 
    everyone?
  options:
    By a few big interests: 1.0
    For the benefit of all the people: 2.0
  domain: politics
- id: government_waste
  text: How much of the money that we pay in taxes do people in government waste?
  scale:
    A lot: 1.0
    Some: 2.0
    Not very much: 3.0
  domain: politics
- id: no_say
  text: How far do you agree or disagree with this statement? "People like me have no say in what the government 
    does."
  scale:
    Agree strongly: 1.0
    Agree somewhat: 2.0
    Neither agree nor disagree: 3.0
    Disagree somewhat: 4.0
    Disagree strongly: 5.0
  domain: politics
- id: officials_dont_care
  text: How far do you agree or disagree with this statement? "Public officials care little about what people like me 
    think."
  scale:
    Agree strongly: 1.0
    Agree somewhat: 2.0
    Neither agree nor disagree: 3.0
    Disagree somewhat: 4.0
    Disagree strongly: 5.0
  domain: politics
- id: economy_past_year
  text: Over the past year, has the nation's economy become better, become worse or stayed about the same?
  scale:
    Much better: 1.0
    Somewhat better: 2.0
    About the same: 3.0
    Somewhat worse: 4.0
    Much worse: 5.0
  domain: economy
- id: finances_past_year
  text: Compared with a year ago, how are you and any family who live with you doing financially?
  scale:
    Much better off: 1.0
    Somewhat better off: 2.0
    About the same: 3.0
    Somewhat worse off: 4.0
    Much worse off: 5.0
  domain: economy
- id: government_services
  text: Some people want the government to cut spending by providing fewer services, even in health and education. 
    Others want it to provide many more services, even if spending rises. What should it provide?
  scale:
    Many fewer services: 1.0
    Fewer services: 2.0
    Slightly fewer services: 3.0
    About the same services: 4.0
    Slightly more services: 5.0
    More services: 6.0
    Many more services: 7.0
  off_scale:
  - Haven't thought much about this
  domain: economy
- id: affordable_care_act
  text: Do you approve or disapprove of the Affordable Care Act of 2010, also known as Obamacare?
  scale:
    Approve a great deal: 1.0
    Approve a moderate amount: 2.0
    Approve a little: 3.0
    Neither approve nor disapprove: 4.0
    Disapprove a little: 5.0
    Disapprove a moderate amount: 6.0
    Disapprove a great deal: 7.0
  domain: health
- id: health_insurance
  text: Some people want a government insurance plan that covers everyone's medical and hospital costs. Others want 
    people to pay those costs through private insurance. Where do you stand?
  scale:
    Strongly for a government plan: 1.0
    Moderately for a government plan: 2.0
    Slightly for a government plan: 3.0
    Midway between the two: 4.0
    Slightly for private insurance: 5.0
    Moderately for private insurance: 6.0
    Strongly for private insurance: 7.0
  off_scale:
  - Haven't thought much about this
  domain: health
- id: immigration_level
  text: What should happen to the number of immigrants who are allowed to come and live in the United States?
  scale:
    Increased a lot: 1.0
    Increased a little: 2.0
    Left the same: 3.0
    Decreased a little: 4.0
    Decreased a lot: 5.0
  domain: social_context
- id: legacy_of_slavery
  text: How far do you agree or disagree with this statement? "Generations of slavery and discrimination have made it 
    hard for Black people to work their way out of the lower class."
  scale:
    Agree strongly: 1.0
    Agree somewhat: 2.0
    Neither agree nor disagree: 3.0
    Disagree somewhat: 4.0
    Disagree strongly: 5.0
  domain: racial_attitudes
- id: try_harder
  text: 'How far do you agree or disagree with this statement? "It comes down to some people not trying hard enough: if
    Black people only tried harder, they could be as well off as white people."'
  scale:
    Agree strongly: 1.0
    Agree somewhat: 2.0
    Neither agree nor disagree: 3.0
    Disagree somewhat: 4.0
    Disagree strongly: 5.0
  domain: racial_attitudes
- id: aid_to_blacks
  text: Some people think that the federal government should do all it can to improve the social and economic position
    of Black people. Others think that it should make no special effort, because they should help themselves. Where do
    you stand?
  scale:
    Strongly for government help: 1.0
    Moderately for government help: 2.0
    Slightly for government help: 3.0
    Midway between the two: 4.0
    Slightly for helping themselves: 5.0
    Moderately for helping themselves: 6.0
    Strongly for helping themselves: 7.0
  off_scale:
  - Haven't thought much about this
  domain: racial_attitudes
- id: discrimination_against_blacks
  text: How much discrimination do Black people face in the United States today?
  scale:
    A great deal: 1.0
    A lot: 2.0
    A moderate amount: 3.0
    A little: 4.0
    None at all: 5.0
  domain: racial_attitudes
- id: adjust_morals
  text: How far do you agree or disagree with this statement? "The world keeps changing, and we should adjust our view
    of moral behavior to fit."
  scale:
    Agree strongly: 1.0
    Agree somewhat: 2.0
    Neither agree nor disagree: 3.0
    Disagree somewhat: 4.0
    Disagree strongly: 5.0
  domain: values
  stand_in: The item on newer lifestyles, which ANES asked in neither 2020 nor 2024.
- id: traditional_family
  text: How far do you agree or disagree with this statement? "This country would have far fewer problems if 
    traditional family ties were given more weight."
  scale:
    Agree strongly: 1.0
    Agree somewhat: 2.0
    Neither agree nor disagree: 3.0
    Disagree somewhat: 4.0
    Disagree strongly: 5.0
  domain: values
- id: same_sex_marriage
  text: What legal standing should gay and lesbian couples be able to have?
  scale:
    Legal marriage: 1.0
    Civil unions but not marriage: 2.0
    No legal recognition: 3.0
  domain: values
- id: death_penalty
  text: Do you favor or oppose the death penalty for people convicted of murder?
  scale:
    Favor strongly: 1.0
    Favor not strongly: 2.0
    Oppose not strongly: 3.0
    Oppose strongly: 4.0
  domain: social_context
- id: gun_access
  text: Should the federal government make buying a gun more difficult, make it easier, or keep the rules about the 
    same?
  scale:
    More difficult: 1.0
    About the same: 2.0
    Easier: 3.0
  domain: social_context
- id: abortion
  text: When should the law permit abortion?
  scale:
    Never: 1.0
    Only for rape, incest or danger to the woman's life: 2.0
    For other reasons too, once the need is clearly established: 3.0
    Always, as a matter of personal choice: 4.0
  domain: values
- id: emissions_regulation
  text: Do you favor or oppose more government regulation of businesses that emit a lot of the greenhouse gases linked
    to climate change?
  scale:
    Favor a great deal: 1.0
    Favor a moderate amount: 2.0
    Favor a little: 3.0
    Neither favor nor oppose: 4.0
    Oppose a little: 5.0
    Oppose a moderate amount: 6.0
    Oppose a great deal: 7.0
  domain: economy
