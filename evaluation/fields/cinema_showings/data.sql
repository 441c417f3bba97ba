CREATE TABLE draws AS
SELECT i, below(366, u(i, 'day')) AS d,
    DATE '2024-01-01' + d AS shown,
    pick([11, 13, 14, 16, 17, 18, 19, 19, 20, 20, 21, 22], u(i, 'hour')) AS h,
    least(23, d // 17 + below(3, u(i, 'film'))) AS f,
    below(6, u(i, 'cinema') ** 1.2) AS c,
    1 + below(5, u(i, 'screen')) AS screen,
    CASE WHEN screen = 1 AND c < 3 THEN 'IMAX' WHEN u(i, 'format') < 0.2 THEN '3D' ELSE '2D' END AS fmt,
    [280, 200, 150, 110, 80][screen] + 6 * c AS seats,
    least(seats, 3 + floor(seats * (0.3 + 0.55 * u(f, 'draw') + 0.2 * (h >= 18)::INT + 0.25 * (isodow(shown) >= 5)::INT) * u(i, 'fill') ** 0.8)::INT) AS sold
FROM range(3000) t(i);

COPY (
    SELECT 200000 + row_number() OVER (ORDER BY shown, h, i) AS "Showing ID",
        shown + to_hours(h) + to_minutes(15 * below(4, u(i, 'minute'))) AS "Start time",
        ['Riverside', 'Grand Parade', 'Northpoint', 'Old Market', 'The Quays', 'Elm Park'][c + 1] AS "Cinema",
        'Screen ' || screen AS "Screen",
        'F' || (410 + f) AS "Film code",
        ['Iron Meridian', 'Second Helpings', 'Pip and the Moon', 'The Cellar Door', 'Letters to Ada', 'Orbit Nine', 'Fast Current', 'Best Man Down Under',
            'Badger Patrol', 'Whisper House', 'The Long Winter', 'Starfall', 'Red Convoy', 'Office Hours', 'Tiny Dragons', 'Nightjar',
            'A Fair Trial', 'The Europa Signal', 'Last Extraction', 'Uncle Trouble', 'Snow Otters', 'Hollow Creek', 'The Pianola', 'Clone County'][f + 1] AS "Film title",
        ['Action', 'Comedy', 'Animation', 'Horror', 'Drama', 'Science Fiction'][f % 6 + 1] AS "Genre",
        CASE f % 6 WHEN 2 THEN pick(['U', 'PG'], u(f, 'rating')) WHEN 3 THEN '18' ELSE pick(['PG', '12A', '15'], u(f, 'rating')) END AS "Age rating",
        ['Halcyon', 'Northlight', 'Big Oak', 'Paragon', 'Seventh Row'][f % 5 + 1] AS "Distributor",
        DATE '2024-01-01' + (17 * (f - 2))::INT AS "Release date",
        86 + below(75, u(f, 'runtime')) AS "Runtime (min)",
        fmt AS "Format",
        CASE WHEN u(i, 'subtitled') < 0.1 THEN 'Yes' ELSE 'No' END AS "Subtitled",
        seats AS "Seats available", sold AS "Tickets sold",
        round(sold * (0.3 + 0.04 * c + 0.4 * u(i, 'online')))::INT AS "Online tickets",
        round(sold * (CASE fmt WHEN 'IMAX' THEN 14.5 WHEN '3D' THEN 11 ELSE 8 END + 2.5 * u(i, 'price')), 2) AS "Ticket revenue",
        CASE WHEN u(i, 'till') > 0.02 THEN round(sold * (2 + 0.25 * c + 3 * u(i, 'snacks')), 2) END AS "Concession sales",
        CASE WHEN sold = seats THEN 'Yes' ELSE 'No' END AS "Sold out"
    FROM draws
    ORDER BY shown, h, i
) TO 'showings.csv';
