CREATE TABLE draws AS
SELECT i, DATE '2021-01-01' + below(1461, u(i, 'day') ** 0.85) AS launched,
    below(8, u(i, 'category') ** 1.35) + 1 AS c,
    below(700, u(i, 'creator') ** 1.4) AS creator,
    500 * (1 + below([60, 140, 70, 24, 20, 60, 40, 30][c], u(i, 'goal') ** 2)) AS goal,
    u(i, 'video') < 0.7 AS video,
    u(i, 'featured') < 0.12 AS featured,
    CASE WHEN u(i, 'cancel') < 0.07 THEN 'Cancelled'
        WHEN u(i, 'win') < 0.22 + 0.14 * video::INT + 0.3 * featured::INT + 0.2 * u(c, 'odds') THEN 'Funded' ELSE 'Failed' END AS outcome,
    round(goal * CASE WHEN outcome = 'Funded' THEN 1.01 + 4 * u(i, 'raised') ** 4 ELSE 0.02 + 0.85 * u(i, 'raised') ** 2 END, 2) AS pledged
FROM range(1800) t(i);

COPY (
    SELECT 91000 + row_number() OVER (ORDER BY launched, i) AS projectId,
        ['Amber', 'Brave', 'Copper', 'Drifting', 'Electric', 'Feral', 'Golden', 'Hidden', 'Iron', 'Jolly', 'Kindred', 'Lunar', 'Mossy'][i % 13 + 1] || ' '
            || ['Fox', 'Atlas', 'Comet', 'Meadow', 'Anchor', 'Sparrow', 'Ember', 'Tide', 'Canyon', 'Willow', 'Beacon', 'Otter'][i // 13 % 12 + 1] || ' '
            || ['Chronicles', 'Works', 'Collective', 'Edition', 'Studio', 'Saga', 'Kit', 'Society', 'Workshop', 'Revival', 'Journey', 'Lab'][i // 156 + 1] AS projectTitle,
        'CR' || (3000 + creator) AS creatorId,
        ['Tabletop Games', 'Technology', 'Film', 'Music', 'Comics', 'Product Design', 'Food & Drink', 'Fashion'][c] AS category,
        pick(['United States', 'United Kingdom', 'Canada', 'Germany', 'Australia', 'Japan', 'Mexico'], u(creator, 'country') ** 2) AS country,
        launched AS launchDate,
        launched + 14 + below(35 + 2 * c, u(i, 'length')) AS deadlineDate,
        goal AS goalUsd, pledged AS pledgedUsd,
        1 + floor(pledged / ([70, 160, 85, 45, 35, 110, 60, 75][c] * (0.7 + 0.6 * u(i, 'backers'))))::INT AS backerCount,
        outcome,
        video::INT AS hasVideo, featured::INT AS staffPick,
        2 + below(12, u(i, 'tiers')) AS rewardTiers,
        below(CASE WHEN outcome = 'Funded' THEN 30 ELSE 8 END, u(i, 'updates')) AS updatesPosted,
        floor(sqrt(pledged) * 2 * u(i, 'comments'))::INT AS commentCount,
        CASE WHEN outcome = 'Funded' THEN round(pledged * 0.05, 2) ELSE 0 END AS platformFeeUsd,
        CASE WHEN outcome = 'Funded' AND u(i, 'shipped') < 0.8 THEN deadlineDate + 30 + below(240, u(i, 'ship')) END AS rewardsShippedDate
    FROM draws ORDER BY launched, i
) TO 'projects.csv';
