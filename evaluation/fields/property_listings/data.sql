-- Homes listed for sale in one city in 2023 and 2024, with the outcome known by the end of 2024.
-- All values are invented.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i) % 1000000) / 1000000.0;
CREATE MACRO whole(i, salt, low, high) AS low + floor(u(i, salt) * (high - low + 1))::INT;
-- Earlier choices are the more common ones.
CREATE OR REPLACE MACRO pick(i, salt, choices) AS choices[1 + floor(pow(u(i, salt), 1.4) * len(choices))::INT];

COPY (
    WITH base AS (
        SELECT i,
            DATE '2023-01-01' + floor((i - 1 + u(i, 'day')) * 731 / 1400)::INT AS listed,
            pick(i, 'area', [1, 2, 3, 4, 5, 6, 7, 8, 9]) AS n,
            pick(i, 'type', ['Single Family', 'Condo', 'Townhouse', 'Duplex']) AS kind,
            CASE WHEN kind = 'Condo' THEN whole(i, 'beds', 1, 3) ELSE whole(i, 'beds', 2, 5) END AS beds,
            320 + beds * 390 + whole(i, 'size', 0, 750) AS size,
            (round(size * [228, 305, 194, 262, 410, 176, 339, 247, 284][n] * (0.85 + u(i, 'price') * 0.3) / 100) * 100)::INT
                AS price,
            listed + 14 + floor(pow(u(i, 'market'), 1.7) * 130)::INT AS closes,
            CASE WHEN closes > DATE '2024-12-31' OR u(i, 'stale') < i / 9000 THEN
                    CASE WHEN u(i, 'pending') < 0.25 THEN 'Pending' ELSE 'Active' END
                WHEN u(i, 'status') < 0.08 THEN 'Withdrawn' WHEN u(i, 'status') < 0.15 THEN 'Expired'
                ELSE 'Sold' END AS status,
            pick(i, 'agent', range(1, 15)) AS a
        FROM range(1, 1401) r(i)
    )
    SELECT
        'ML' || (8100000 + i * 11) AS "MLS #",
        (100 + i * 3) || ' ' || pick(i, 'street', ['Maple St', 'Canal Rd', 'Birch Ave', 'Summit Dr', 'Orchard Ln'])
            AS "Address",
        ['Elmwood', 'Lakeview', 'Mill District', 'Fairmont', 'Old Town', 'Southbank', 'Cedar Heights', 'Brookside',
            'University Park'][n] AS "Neighborhood",
        kind AS "Property Type",
        beds AS "Beds",
        greatest(1, beds - whole(i, 'baths', 0, 4) * 0.5) AS "Baths",
        size AS "Living Area (sq ft)",
        CASE WHEN u(i, 'known') < 0.96 THEN whole(i, 'built', 1925, 2022) END AS "Year Built",
        CASE WHEN kind <> 'Condo' AND u(i, 'pool') < 0.22 THEN 'Yes' ELSE 'No' END AS "Pool",
        CASE WHEN kind IN ('Condo', 'Townhouse') THEN whole(i, 'hoa', 110, 680) END AS "HOA Fee ($/mo)",
        listed AS "List Date",
        price AS "List Price",
        CASE WHEN u(i, 'cut') < 0.18 + (closes - listed) / 500 THEN 'Yes' ELSE 'No' END AS "Price Reduced",
        status AS "Status",
        CASE WHEN status = 'Sold' THEN closes END AS "Close Date",
        CASE WHEN status = 'Sold' THEN (round(price * (0.91 + u(i, 'deal') * 0.14) / 50) * 50)::INT END AS "Sale Price",
        whole(i, 'showings', 0, 34) AS "Showings",
        ['Nina Alvarez', 'Greg Holt', 'Sofia Marin', 'Dev Patel', 'Carla Jensen', 'Marcus Bell', 'Yuki Tan',
            'Owen Frye', 'Leila Aziz', 'Pete Sorrell', 'Ana Kovac', 'Will Osei', 'Rita Lang', 'Sam Duarte'][a]
            AS "Listing Agent",
        ['Keystone Realty', 'Bluebird Homes', 'Hartley & Co', 'Urban Nest'][1 + a % 4] AS "Brokerage"
    FROM base ORDER BY i
) TO 'listings.csv';
