CREATE TABLE toys AS
SELECT p,
    ['Castle Brick Set', 'Magnetic Tiles', 'Space Station Kit', 'Marble Run', 'Sleepy Bear', 'Giant Giraffe', 'Pocket Bunny', 'Polar Bear Cub',
        'Dragon Quest Board', 'Word Dash', 'World Map Puzzle', 'Dino Puzzle', 'Stunt Racer', 'Wooden Train', 'Fire Engine', 'Mini Drone',
        'Slime Lab', 'Bead Studio', 'Easel Set', 'Clay Tub', 'Kick Scooter', 'Water Blaster', 'Box Kite', 'Bubble Mower'][p + 1] AS name,
    [49, 39, 79, 29, 19, 59, 8, 16, 34, 14, 17, 11, 27, 44, 23, 64, 15, 18, 42, 6, 69, 12, 13, 24][p + 1] + 0.99 AS price
FROM range(24) t(p);

CREATE TABLE visits AS
SELECT r,
    CASE WHEN u(r, 'peak') < 0.2 THEN make_date(2023 + below(2, u(r, 'year')), 11, 15) + below(40, u(r, 'day'))
        ELSE DATE '2023-01-01' + below(731, u(r, 'day') ** 0.9) END AS sold,
    1 + below(4, u(r, 'lines') ** 1.5) AS line_count
FROM range(1400) t(r);

COPY (
    SELECT 'T' || (200 + p) AS Product_Code, name AS Product_Name,
        ['Construction', 'Plush', 'Games & Puzzles', 'Vehicles', 'Arts & Crafts', 'Outdoor'][p // 4 + 1] AS Department,
        ['Tinkerly', 'Hopscotch', 'Big Acorn', 'Zoomer', 'Little Owl'][p % 5 + 1] AS Brand,
        pick(['0-2 years', '3-5 years', '6-8 years', '9+ years'], u(p, 'age')) AS Age_Range,
        (p IN (2, 12, 14, 15, 23))::INT AS Needs_Batteries,
        price AS List_Price,
        round(price * (0.42 + 0.22 * u(p, 'cost')), 2) AS Unit_Cost
    FROM toys ORDER BY p
) TO 'products.csv';

COPY (
    SELECT s + 1 AS Store_No,
        ['Maple Square', 'Lakeview', 'Union Arcade', 'Cedar Falls', 'Bayfront', 'Elm Crossing', 'Summit Plaza', 'Riverwalk'][s + 1] AS Store_Name,
        ['North', 'South', 'West'][s % 3 + 1] AS Region,
        ['Mall', 'High Street', 'Mall', 'Outlet'][s % 4 + 1] AS Store_Format
    FROM range(8) t(s) ORDER BY s
) TO 'stores.csv';

COPY (
    SELECT 50000 + r AS Receipt_No, sold AS Sale_Date,
        1 + below(8, u(r, 'store') ** 1.3) AS Store_No,
        CASE WHEN u(r, 'club') < 0.55 THEN 'M' || (3000 + below(330, u(r, 'member'))) END AS Club_Member_No,
        pick(['Card', 'Cash', 'Mobile Wallet', 'Gift Card'], u(r, 'tender') ** 2) AS Payment_Type,
        CASE WHEN u(r, 'wrap') < 0.14 + 0.2 * (month(sold) = 12)::INT THEN 'Yes' ELSE 'No' END AS Gift_Wrapped
    FROM visits ORDER BY sold, r
) TO 'receipts.csv';

COPY (
    SELECT 50000 + r AS Receipt_No, l + 1 AS Line_No, 'T' || (200 + p) AS Product_Code,
        1 + below(4, u(r * 4 + l, 'quantity') ** 4) AS Quantity,
        round(Quantity * price * pick([0, 0, 0, 0, 0.1, 0.25], u(r * 4 + l, 'discount')), 2) AS Discount_Amount,
        Quantity * price - Discount_Amount AS Net_Sales
    FROM visits JOIN range(4) t(l) ON l < line_count
        JOIN toys ON p = (below(24, u(r, 'toy') ** 1.4) + 7 * l) % 24
    ORDER BY r, l
) TO 'receipt_lines.csv';
