use chalkline_spec::Schedule;

#[test]
fn words_give_a_schedule_whose_own_words_give_it_again() {
    for (words, cron) in [
        ("every Monday at 8", "0 8 * * 1"),
        ("Mondays and Thursdays, 8:30am", "30 8 * * 1,4"),
        ("every Friday at 5", "0 17 * * 5"),
        ("daily at 05:00", "0 5 * * *"),
        ("every night at 2", "0 2 * * *"),
        ("every evening at 7", "0 19 * * *"),
        ("each morning", "0 8 * * *"),
        ("weekdays at 12 a.m.", "0 0 * * 1,2,3,4,5"),
        ("Fri to Mon at noon", "0 12 * * 0,1,5,6"),
        ("tue-thu at 9 and 17", "0 9,17 * * 2,3,4"),
        ("every morning except at the weekend", "0 8 * * 1,2,3,4,5"),
        ("weekdays but not Fridays at 9", "0 9 * * 1,2,3,4"),
        ("weekly", "0 8 * * 1"),
        ("on the 15th of each month at 6.45 pm", "45 18 15 * *"),
        ("the last day of the month", "0 8 L * *"),
        ("first Monday of every month", "0 8 * * 1#1"),
        ("last Friday of the month at 16:00", "0 16 * * 5L"),
        ("quarterly", "0 8 1 1,4,7,10 *"),
        ("every 15 minutes", "*/15 * * * *"),
        ("every six hours on weekdays", "0 */6 * * 1,2,3,4,5"),
        ("7 3 1-10 * *", "7 3 1-10 * *"),
    ] {
        let schedule = Schedule::read(words, "UTC").unwrap_or_else(|why| panic!("{words}: {why}"));
        assert_eq!(schedule.cron, cron, "{words}");
        assert_eq!(Schedule::read(&schedule.text(), "UTC"), Ok(schedule));
    }
}

#[test]
fn what_cannot_be_kept_is_refused_and_never_rounded() {
    for (words, cause) in [
        ("every other Monday", "cannot skip"),
        ("every 2 weeks", "cannot skip"),
        ("every 7 minutes", "divide an hour"),
        ("on the 31st of every month", "last day"),
        ("daily at 25:00", "no time of day"),
        ("daily at 8:00 and 17:30", "same minutes"),
        ("at 8", "how often"),
        ("monthly except Fridays", "leave days out"),
        ("Monday at 8 and Friday at 5", "same times"),
        ("every hour from 9 to 5", "from"),
    ] {
        assert!(Schedule::read(words, "UTC").is_err_and(|why| why.contains(cause)), "{words}");
    }
}
