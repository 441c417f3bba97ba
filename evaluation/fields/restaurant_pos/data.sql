-- A year of checks from four restaurants, the lines on each check, and the menu.
-- All values are invented.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i) % 1000000) / 1000000.0;
CREATE MACRO whole(i, salt, low, high) AS low + floor(u(i, salt) * (high - low + 1))::INT;
-- Earlier choices are the more common ones.
CREATE OR REPLACE MACRO pick(i, salt, choices) AS choices[1 + floor(pow(u(i, salt), 1.4) * len(choices))::INT];

CREATE TABLE menu AS
FROM (VALUES
    (101, 'Garlic Knots', 'Starters', 7.5, 1.6, 1), (102, 'Crispy Calamari', 'Starters', 13.0, 4.9, 0),
    (103, 'Tomato Soup', 'Starters', 8.0, 1.9, 1), (104, 'Buffalo Wings', 'Starters', 12.5, 4.4, 0),
    (201, 'House Burger', 'Mains', 17.0, 5.7, 0), (202, 'Ribeye Steak', 'Mains', 36.0, 16.2, 0),
    (203, 'Grilled Salmon', 'Mains', 27.0, 10.8, 0), (204, 'Mushroom Risotto', 'Mains', 21.0, 5.2, 1),
    (205, 'Margherita Pizza', 'Mains', 16.0, 3.6, 1), (206, 'Roast Chicken', 'Mains', 23.0, 7.3, 0),
    (301, 'Truffle Fries', 'Sides', 8.5, 2.1, 1), (302, 'Caesar Salad', 'Sides', 9.0, 2.6, 0),
    (303, 'Charred Broccoli', 'Sides', 7.0, 1.8, 1), (401, 'Tiramisu', 'Desserts', 9.5, 2.7, 1),
    (402, 'Cheesecake', 'Desserts', 10.0, 3.1, 1), (403, 'Lemon Sorbet', 'Desserts', 6.5, 1.3, 1),
    (501, 'Draft Lager', 'Drinks', 7.25, 1.7, 1), (502, 'Pinot Noir', 'Drinks', 12.0, 3.8, 1),
    (503, 'Lemonade', 'Drinks', 4.5, 0.6, 1), (504, 'Espresso', 'Drinks', 3.75, 0.5, 1)
) m(menu_item_id, item_name, category, menu_price, food_cost, is_vegetarian);

CREATE TABLE lines AS
SELECT
    row_number() OVER (ORDER BY i, n) AS line_id,
    70000 + i AS check_id,
    menu_item_id,
    1 + floor(pow(u(i * 10 + n, 'quantity'), 2.5) * 4)::INT AS quantity,
    menu_price AS unit_price,
    quantity * menu_price AS line_total,
    CASE WHEN u(i * 10 + n, 'note') < 0.12 THEN pick(i * 10 + n, 'which', ['Rush', 'Allergy', 'To share']) END
        AS kitchen_note,
    (u(i * 10 + n, 'remake') < 0.05)::INT AS was_remade
FROM range(1, 961) r(i), range(1, 6) s(n), menu
WHERE n <= whole(i, 'lines', 1, 5) AND menu_item_id = pick(i * 10 + n, 'item',
    [201, 501, 205, 301, 104, 502, 203, 503, 401, 101, 206, 202, 302, 204, 102, 504, 402, 103, 303, 403]);

COPY (
    WITH base AS (
        SELECT check_id AS i, sum(line_total) AS subtotal,
            TIMESTAMP '2024-01-01' + to_days(floor((i - 70001 + u(i, 'day')) * 366 / 960)::INT)
                + to_hours(pick(i, 'hour', [19, 12, 18, 13, 20, 17, 21, 11, 14, 16, 15]))
                + to_minutes(whole(i, 'minute', 0, 59)) AS opened,
            pick(i, 'type', ['Dine-in', 'Dine-in', 'Takeout', 'Delivery']) AS kind,
            whole(i, 'site', 1, 4) AS site
        FROM lines GROUP BY check_id
    )
    SELECT
        i AS check_id,
        ['Downtown', 'Harborside', 'Midtown', 'Airport'][site] AS location,
        ['Maya', 'Jonas', 'Tariq', 'Elena', 'Chris', 'Noor', 'Felix', 'Ingrid', 'Paulo', 'Grace', 'Hana', 'Wes']
            [(site - 1) * 3 + pick(i, 'server', [1, 2, 3])] AS server_name,
        opened AS opened_at,
        opened + to_minutes(CASE WHEN kind = 'Dine-in' THEN whole(i, 'stay', 28, 115) ELSE whole(i, 'stay', 7, 34) END)
            AS closed_at,
        CASE WHEN hour(opened) < 16 THEN 'Lunch' ELSE 'Dinner' END AS meal_period,
        kind AS order_type,
        CASE WHEN kind = 'Dine-in' THEN whole(i, 'table', 1, 24) END AS table_no,
        CASE WHEN kind = 'Dine-in' THEN pick(i, 'guests', [2, 4, 1, 3, 5, 6]) ELSE 1 END AS guest_count,
        subtotal,
        round(subtotal * (CASE WHEN kind = 'Dine-in' THEN 0.12 ELSE 0.01 END + u(i, 'tip') * 0.12), 2) AS tip_amount,
        pick(i, 'pay', ['Credit card', 'Debit card', 'Cash', 'Mobile wallet', 'Gift card']) AS payment_type,
        CASE WHEN u(i, 'loyalty') < 0.33 THEN 'Yes' ELSE 'No' END AS loyalty_member
    FROM base ORDER BY i
) TO 'checks.csv';
COPY (FROM lines ORDER BY line_id) TO 'check_items.csv';
COPY menu TO 'menu_items.csv';
