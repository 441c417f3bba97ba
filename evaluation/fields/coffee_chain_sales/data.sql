CREATE TABLE tickets AS
SELECT t,
    TIMESTAMP '2024-07-01 06:00:00' + to_days(below(365, u(t, 'day') ** 0.88)) + to_seconds(below(43200, u(t, 'clock') ** 1.5)) AS rung,
    below(9, u(t, 'store') ** 1.25) AS shop,
    pick(['Counter', 'Mobile App', 'Drive-Thru', 'Delivery'], u(t, 'channel') ** 1.7) AS chan,
    u(t, 'member') < 0.3 + shop * 0.03 AS carded
FROM range(2100) r(t);

CREATE TABLE draws AS
SELECT *, t * 3 + k AS i,
    1 + below(14, u(i, 'item') ** 1.45) AS item,
    CASE WHEN item <= 9 THEN 1 + below(3, u(i, 'size')) END AS cup,
    1 + below(3, u(i, 'qty') ** 4) AS n,
    ([4.25, 4.1, 3.2, 4.0, 4.45, 4.75, 4.4, 4.95, 2.9, 3.35, 3.15, 6.5, 7.25, 14.0][item] + coalesce(cup - 1, 0) * 0.55)::DECIMAL(8, 2) AS price,
    CASE WHEN u(i, 'promo') < 0.17 THEN pick(['HAPPYHR', 'STUDENT', 'BDAY', 'WELCOME'], u(i, 'code') ** 1.5) END AS promo,
    (n * price * CASE promo WHEN 'HAPPYHR' THEN 0.25 WHEN 'STUDENT' THEN 0.1 WHEN 'BDAY' THEN 0.5 WHEN 'WELCOME' THEN 0.2 ELSE 0 END)::DECIMAL(8, 2) AS markdown
FROM tickets, range(3) r(k) WHERE k <= below(3, u(t, 'lines') ** 1.7);

COPY (
    SELECT 'R-' || (480000 + dense_rank() OVER (ORDER BY rung, t)) AS "Receipt No.",
        k + 1 AS "Line No.",
        rung AS "Sold At (Local)",
        rung::DATE + 2 AS "Payout Date",
        101 + shop AS "Store No.",
        ['Union Station', 'Pearl Street', 'Riverside', 'University Hill', 'Old Town', 'Airport', 'Maple Plaza', 'Tech Park', 'Harbor Walk'][shop + 1] AS "Store Name",
        ['Central', 'North', 'South'][shop % 3 + 1] AS "District",
        CASE WHEN shop IN (2, 5, 6, 7) THEN 'Franchise' ELSE 'Corporate' END AS "Ownership Model",
        'POS-' || (1 + below(3, u(t, 'till'))) AS "Terminal",
        ['Ada M.', 'Bruno T.', 'Cleo R.', 'Dante P.', 'Esme K.', 'Felix W.', 'Greta S.', 'Hana L.', 'Ivo B.', 'Jade N.', 'Kofi A.', 'Lena D.', 'Milo F.', 'Nia G.',
            'Omar H.', 'Pia J.', 'Quinn C.', 'Rosa V.'][shop * 2 + 1 + below(2, u(t, 'staff'))] AS "Team Member",
        chan AS "Order Channel",
        CASE WHEN item <= 4 THEN 'Hot Coffee' WHEN item <= 6 THEN 'Cold Coffee' WHEN item <= 9 THEN 'Tea' WHEN item <= 11 THEN 'Bakery' WHEN item <= 13 THEN 'Sandwiches' ELSE 'Retail' END AS "Menu Group",
        ['Latte', 'Cappuccino', 'Americano', 'Flat White', 'Cold Brew', 'Iced Latte', 'Chai Latte', 'Matcha Latte', 'Earl Grey', 'Butter Croissant', 'Blueberry Muffin',
            'Egg & Cheddar Roll', 'Turkey Panini', 'House Blend Beans'][item] AS "Item Name",
        ['Small', 'Medium', 'Large'][cup] AS "Size",
        [8, 12, 16][cup] AS "Cup Volume (oz)",
        CASE WHEN item IN (1, 2, 4, 6, 7, 8) THEN pick(['Whole', 'Oat', 'Skim', 'Almond', 'Soy'], u(i, 'milk') ** 1.7) END AS "Milk Option",
        n AS "Qty (ea)",
        price AS "Menu Price ($)",
        n * price AS "Gross Sales ($)",
        markdown AS "Discount ($)",
        n * price - markdown AS "Net Sales ($)",
        round((n * price - markdown) * 0.0825, 2) AS "Tax ($)",
        round(n * price * (0.18 + item * 0.019), 2) AS "Ingredient Cost ($)",
        promo AS "Promo Code",
        CASE WHEN chan IN ('Mobile App', 'Delivery') THEN 'Wallet' ELSE pick(['Card', 'Cash', 'Wallet', 'Gift Card'], u(t, 'tender') ** 2) END AS "Tender",
        CASE WHEN carded THEN 'L' || (52000 + below(330, u(t, 'who') ** 1.4)) END AS "Loyalty ID",
        CASE WHEN item <= 9 AND u(i, 'remake') < 0.04 + shop * 0.008 THEN 'Y' ELSE 'N' END AS "Remade (Y/N)",
        CASE WHEN item < 14 THEN 35 + below(200 + shop * 14, u(i, 'prep') ** 1.5) END AS "Prep Time (sec)"
    FROM draws ORDER BY rung, t, k
) TO 'item_sales.csv';
