# The phases of Structured Silicon Sampling: which fields a subject can reach, and how many modules a question.
# null means no limit. A pack that lacks a field goes without it.
format: 1
phases:
  0:
    name: Sparse
    most_modules: 3
    fields:
      demographics: [age, gender, race, education, family_income, marital_status, military]
      life_narrative: [summary]
      politics: [party_id, ideology, follows_politics, country_is_heading, vote_2016, vote_2020,
        warmth_to_donald_trump]
      economy: [work, union_household, worried_about_own_finances, owns_stocks, social_class]
      health: [has_health_insurance, own_health, concerned_about_health_costs]
      social_context: [trusts_other_people, warmth_to_police, warmth_to_gays_and_lesbians, guns_in_household,
        immigration_takes_jobs]
      local_context: [state, region, lives_in]
  1:
    name: Enriched
    most_modules: 3
    fields: &enriched
      demographics: [age, gender, race, education, family_income, marital_status, sexuality, military, born_in,
        parents_born]
      life_narrative: [summary]
      politics: [party_id, ideology, follows_politics, interest_in_campaigns, country_is_heading,
        congress_job_performance, trump_job_performance, trump_on_economy, warmth_to_joe_biden,
        warmth_to_donald_trump, warmth_to_kamala_harris, warmth_to_barack_obama, warmth_to_democratic_party,
        warmth_to_republican_party, vote_2016, voted_in_2020, vote_2020, hopeful_about_country,
        satisfied_with_democracy, warmth_to_liberals, warmth_to_conservatives, elections_make_government_listen]
      economy: [work, union_household, owns_stocks, worried_about_own_finances, can_pay_rent_or_mortgage,
        family_or_friend_lost_job_this_year, own_finances_next_year, national_economy_next_year,
        worried_about_national_economy, chance_to_get_ahead_in_america, warmth_to_big_business, has_student_loans,
        ever_on_public_assistance, social_class]
      health: [has_health_insurance, concerned_about_losing_insurance, concerned_about_health_costs, own_health,
        can_pay_health_costs, household_put_off_care_over_cost, restless_sleep, satisfied_with_life,
        school_vaccine_requirements, warmth_to_cdc]
      social_context: [trusts_other_people, warmth_to_feminists, warmth_to_gays_and_lesbians, warmth_to_muslims,
        warmth_to_police, warmth_to_transgender_people, warmth_to_nra, warmth_to_planned_parenthood,
        guns_in_household, police_use_too_much_force, offensive_speech, answer_to_urban_unrest,
        immigration_takes_jobs]
      racial_attitudes: [warmth_to_hispanics, warmth_to_blacks, warmth_to_illegal_immigrants, warmth_to_whites,
        warmth_to_black_lives_matter, police_treat, discrimination_against_whites, racial_discrimination_faced,
        diversity_makes_america, hiring_preference_for_blacks]
      values_personality: [prefers_child_independence_or_respect, prefers_child_curiosity_or_manners,
        prefers_child_obedience_or_self_reliance, prefers_child_considerate_or_well_behaved,
        society_must_ensure_equal_opportunity, unequal_chances_are_no_big_problem, warmth_to_scientists,
        man_works_and_woman_keeps_home]
      media_consumption: [trust_in_news_media, campaign_news_from_tv, campaign_news_from_newspapers,
        campaign_news_from_internet, campaign_news_from_radio, uses_facebook, uses_twitter, uses_youtube]
      religion_community: [religion, religion_in_own_life, the_bible_is, ever_attends_religious_services,
        warmth_to_christian_fundamentalists, warmth_to_christians, children_at_home]
      local_context: [state, region, lives_in, years_in_community]
  2:
    name: Enriched, free retrieval
    most_modules: null
    fields: *enriched
  3:
    name: Full
    most_modules: null
    fields: null
