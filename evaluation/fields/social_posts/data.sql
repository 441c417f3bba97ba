CREATE TABLE draws AS
SELECT i, TIMESTAMP '2024-01-01 06:00:00' + to_days(below(547, u(i, 'day'))) + to_minutes(below(480, u(i, 'a')) + below(480, u(i, 'b'))) AS posted,
    below(5, u(i, 'network') ** 1.3) AS net,
    CASE WHEN net = 2 THEN 'video' ELSE pick(['image', 'video', 'carousel', 'link', 'text'][:CASE WHEN net = 0 THEN 3 ELSE 5 END], u(i, 'format') ** 1.2) END AS format,
    u(i, 'paid') < 0.2 AS paid,
    ((400 + [9000, 6000, 16000, 3500, 4500][net + 1] * u(i, 'seen') ** 2.4) * CASE WHEN paid THEN 2.5 + 3 * u(i, 'lift') ELSE 1 END)::INT AS seen
FROM range(1900) t(i);

COPY (
    SELECT 'p_' || (90000 + row_number() OVER (ORDER BY posted, i)) AS postId, posted AS publishedAt,
        ['Instagram', 'Facebook', 'TikTok', 'LinkedIn', 'X'][net + 1] AS network,
        pick(['Trailhead Gear', 'Trailhead Kids', 'Summit Coffee'], u(i, 'brand') ** 1.5) AS brand,
        format AS mediaType,
        pick(['Product', 'How-To', 'Behind the Scenes', 'Customer Story', 'Giveaway', 'Company News'], u(i, 'topic') ** 1.3) AS topic,
        CASE WHEN u(i, 'campaign') < 0.55 THEN pick(['Get Outside', 'Pack Light', 'Repair Club', 'First Light', 'Local Legends'], u(i, 'which') ** 1.2) END AS campaign,
        pick(['Maya Ortiz', 'Theo Banks', 'Priya Nair', 'Callum Frost', 'Zoe Adler', 'Kofi Mensah', 'Lena Vogt'], u(i, 'author') ** 1.3) AS author,
        20 + below(380, u(i, 'caption') ** 1.5) AS captionLength, below(11, u(i, 'tags') ** 1.6) AS hashtagCount,
        CASE WHEN format = 'video' THEN 8 + below(140, u(i, 'length') ** 1.7) END AS videoSeconds,
        paid::INT AS isBoosted, CASE WHEN paid THEN round(20 + 380 * u(i, 'lift') * u(i, 'cost'), 2) ELSE 0 END AS boostCost,
        seen AS impressions,
        below(seen, (0.008 + [0.06, 0.03, 0.08, 0.035, 0.02][net + 1] * u(i, 'likes'))) AS likes,
        below(seen, 0.006 * u(i, 'comments') ** 1.5) AS comments, below(seen, 0.01 * u(i, 'shares') ** 2) AS shares,
        below(seen, 0.02 * u(i, 'clicks') ** 1.5) AS linkClicks, below(seen, 0.003 * u(i, 'follows') ** 2) AS followersGained
    FROM draws ORDER BY posted, i
) TO 'posts.csv';
