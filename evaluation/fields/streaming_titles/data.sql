CREATE TABLE catalogue AS
SELECT n, u(n, 'type') < 0.6 AS film, u(n, 'original') < 0.3 AS original,
    DATE '2021-01-01' + below(1090, u(n, 'added')) AS added,
    CASE WHEN film THEN 80 + below(80, u(n, 'length')) ELSE 22 + below(40, u(n, 'length')) END AS minutes
FROM range(120) t(n);

COPY (
    SELECT 's' || (1000 + n) AS titleId,
        ['Silent', 'Broken', 'Golden', 'Hidden', 'Distant', 'Crimson', 'Frozen', 'Restless', 'Paper', 'Hollow', 'Electric', 'Velvet'][n % 12 + 1] || ' '
            || ['Harbour', 'Empire', 'Orchard', 'Signal', 'Frontier', 'Letters', 'Tide', 'Carnival', 'Witness', 'Skies'][n // 12 + 1] AS titleName,
        CASE WHEN film THEN 'Movie' ELSE 'Series' END AS contentType,
        pick(['Drama', 'Comedy', 'Thriller', 'Documentary', 'Sci-Fi', 'Animation'], u(n, 'genre') ** 1.3) AS primaryGenre,
        pick(['G', 'PG', 'PG-13', 'R'], u(n, 'maturity') ** 0.7) AS maturityRating,
        pick(['Larkspur', 'Bluefin Pictures', 'Northlight', 'Red Kite', 'Tallgrass'], u(n, 'studio') ** 1.3) AS studioName,
        pick(['English', 'Spanish', 'Korean', 'French', 'Hindi'], u(n, 'language') ** 2) AS audioLang,
        year(added) - CASE WHEN original THEN 0 ELSE below(28, u(n, 'year') ** 1.5) END AS releaseYear,
        minutes AS runtimeMins, original AS isOriginal,
        round(4.5 + 4.7 * u(n, 'score'), 1) AS imdbScore,
        added AS dateAdded,
        DATE '2025-01-15' + below(900, u(n, 'expiry')) AS licenseExpiry,
        1000 * (40 + below(1900, u(n, 'fee') ** 2)) AS licenseFeeUsd
    FROM catalogue ORDER BY n
) TO 'titles.csv';

CREATE TABLE draws AS
SELECT i, below(120, u(i, 'title') ** 1.6) AS n, below(520, u(i, 'account') ** 1.2) AS account,
    TIMESTAMP '2024-01-01 00:00:00' + to_days(below(366, u(i, 'day'))) + to_minutes(below(1440, u(i, 'time') ** 0.5)) AS started,
    u(i, 'finished') < 0.4 + 0.4 * u(n, 'score') AS finished
FROM range(2800) t(i);

COPY (
    SELECT 'p' || (900000 + row_number() OVER (ORDER BY started, i)) AS playId,
        's' || (1000 + n) AS titleId, 'a' || (5000 + account) AS accountId, started AS playedAt,
        pick(['Smart TV', 'Phone', 'Laptop', 'Tablet', 'Console'], u(i, 'device') ** 1.7) AS deviceType,
        pick(['Standard', 'Basic', 'Premium'], u(account, 'plan') ** 1.2) AS planTier,
        pick(['United States', 'Brazil', 'Germany', 'India', 'Mexico', 'Japan'], u(account, 'country') ** 1.5) AS viewerCountry,
        CASE WHEN finished THEN minutes ELSE 1 + below(minutes, 0.85 * u(i, 'watched')) END AS minutesViewed,
        finished AS completed
    FROM draws JOIN catalogue USING (n) ORDER BY started, i
) TO 'plays.csv';
