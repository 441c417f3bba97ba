CREATE TABLE draws AS
SELECT i, DATE '2023-01-01' + below(731, u(i, 'day') ** 0.8) AS joined,
    below(14, u(i, 'course') ** 1.35) AS course, below(1300, u(i, 'learner') ** 1.2) AS learner,
    u(i, 'refund') < 0.04 + 0.004 * course AS refund,
    joined + 5 + below(80 + 6 * course, u(i, 'days') ** 1.4) AS finish,
    NOT refund AND u(i, 'done') < 0.52 - 0.015 * course AND finish <= DATE '2024-12-31' AS done,
    CASE WHEN done THEN 100 WHEN u(i, 'idle') < 0.17 THEN 0 ELSE 1 + below(CASE WHEN refund THEN 25 ELSE 95 END, u(i, 'progress') ** 1.4) END AS progress,
    CASE WHEN u(i, 'coupon') < 0.4 THEN below(4, u(i, 'code') ** 1.3) END AS coupon
FROM range(2700) t(i);

COPY (
    SELECT 900000 + row_number() OVER (ORDER BY joined, i) AS enrollmentId,
        'U' || (5000 + learner) AS learnerId,
        pick(['United States', 'India', 'Brazil', 'United Kingdom', 'Germany', 'Nigeria', 'Canada', 'Japan'], u(learner, 'country') ** 1.6) AS learnerCountry,
        'CRS' || (10 + course) AS courseId,
        ['Python from Scratch', 'Spreadsheet Essentials', 'SQL for Analysts', 'Logo Design', 'Public Speaking', 'Modern JavaScript', 'SEO Playbook', 'Portrait Photography',
            'Applied Machine Learning', 'UX Research', 'Leading Teams', 'Email Copywriting', 'Python Web APIs', 'Studio Lighting'][course + 1] AS courseTitle,
        ['Programming', 'Data', 'Data', 'Design', 'Business', 'Programming', 'Marketing', 'Photography', 'Data', 'Design', 'Business', 'Marketing', 'Programming', 'Photography'][course + 1] AS subject,
        ['Beginner', 'Intermediate', 'Advanced'][[1, 1, 2, 1, 1, 2, 2, 1, 3, 2, 3, 1, 3, 3][course + 1]] AS level,
        ['Priya Menon', 'Tom Aldous', 'Sara Lindgren', 'Yusuf Demir', 'Wendy Cho', 'Marco Bellini', 'Zoe Achterberg'][[1, 2, 2, 3, 4, 6, 5, 7, 1, 3, 4, 5, 6, 7][course + 1]] AS instructor,
        joined AS enrolledOn,
        CASE WHEN done THEN finish END AS completedOn,
        pick(['Organic Search', 'Paid Social', 'Newsletter', 'Affiliate', 'YouTube'], u(i, 'source') ** 1.4) AS acquisitionSource,
        pick(['Desktop', 'Mobile', 'Tablet'], u(i, 'device') ** 1.7) AS device,
        [59, 39, 69, 49, 35, 79, 55, 45, 149, 89, 119, 29, 99, 85][course + 1] AS listPrice,
        ['WELCOME10', 'SPRING25', 'FRIEND30', 'FLASH50'][coupon + 1] AS couponCode,
        round(listPrice * (1 - coalesce([0.1, 0.25, 0.3, 0.5][coupon + 1], 0)), 2) AS amountPaid,
        progress AS progressPct,
        round(progress * (3 + course % 5 + 2 * u(i, 'watch')))::INT AS minutesWatched,
        CASE WHEN progress >= 40 THEN 42 + below(59, u(i, 'quiz') ** 0.7) END AS quizScore,
        CASE WHEN progress > 0 AND u(i, 'rated') < 0.5 THEN 1 + below(5, u(i, 'rating') ** (0.3 + 0.02 * course)) END AS rating,
        done::INT AS isCompleted,
        refund::INT AS isRefunded
    FROM draws ORDER BY joined, i
) TO 'enrollments.csv';
