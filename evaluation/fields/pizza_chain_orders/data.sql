CREATE TABLE stores AS
FROM (VALUES (101, 'Canal Street', 'Dayton', 'Rosa Whitcomb', 'Company'), (102, 'Oakwood Plaza', 'Dayton', 'Rosa Whitcomb', 'Franchise'),
    (103, 'Campus Gate', 'Columbus', 'Terrell Boyd', 'Company'), (104, 'Short North', 'Columbus', 'Terrell Boyd', 'Company'),
    (105, 'Easton Loop', 'Columbus', 'Terrell Boyd', 'Franchise'), (106, 'Glass Works', 'Toledo', 'Mina Kapoor', 'Franchise'),
    (107, 'Marina Point', 'Toledo', 'Mina Kapoor', 'Franchise'), (108, 'Highland Square', 'Akron', 'Mina Kapoor', 'Company'),
    (109, 'Findlay Corner', 'Cincinnati', 'Rosa Whitcomb', 'Franchise')) t(store_id, store_name, city, area_manager, ownership);

CREATE TABLE menu AS
FROM (VALUES (1, 'Pepperoni', 'Pizza', 13.5, 'No'), (2, 'Margherita', 'Pizza', 11.5, 'Yes'), (3, 'Meat Feast', 'Pizza', 16.0, 'No'),
    (4, 'Garlic Knots', 'Side', 5.0, 'Yes'), (5, 'Cola', 'Beverage', 2.5, 'Yes'), (6, 'BBQ Chicken', 'Pizza', 15.5, 'No'),
    (7, 'Hawaiian', 'Pizza', 14.0, 'No'), (8, 'Chicken Wings', 'Side', 9.0, 'No'), (9, 'Garden Supreme', 'Pizza', 14.5, 'Yes'),
    (10, 'Fudge Brownie', 'Dessert', 4.5, 'Yes'), (11, 'Four Cheese', 'Pizza', 14.0, 'Yes'), (12, 'Lemonade', 'Beverage', 3.0, 'Yes'),
    (13, 'Buffalo Chicken', 'Pizza', 15.5, 'No'), (14, 'Potato Wedges', 'Side', 4.5, 'Yes'), (15, 'Cinnamon Twists', 'Dessert', 5.5, 'Yes'),
    (16, 'Iced Tea', 'Beverage', 2.75, 'Yes')) t(item_id, item_name, category, base_price, vegetarian);

CREATE TABLE draws AS
SELECT i, 50001 + row_number() OVER (ORDER BY placed, i) AS order_id, placed,
    pick(['Delivery', 'Carryout', 'Dine-in'], u(i, 'service') ** 1.6) AS service,
    101 + below(9, u(i, 'store') ** 1.25) AS store
FROM (SELECT i, TIMESTAMP '2024-01-01 11:00:00' + to_days(below(366, u(i, 'day') ** 0.9)) + to_minutes(below(720, u(i, 'minute') ** 0.75)) AS placed FROM range(1400) t(i));

CREATE TABLE lines AS
SELECT order_id, n AS line_no, item_id,
    CASE WHEN category = 'Pizza' THEN pick(['Large', 'Medium', 'Small'], u(k, 'size') ** 1.4) END AS size,
    CASE WHEN category = 'Pizza' THEN pick(['Hand Tossed', 'Thin', 'Deep Dish', 'Stuffed'], u(k, 'crust') ** 1.5) END AS crust,
    1 + below(3, u(k, 'quantity') ** 3) AS quantity,
    quantity * (base_price + CASE size WHEN 'Large' THEN 3.5 WHEN 'Small' THEN -2.5 ELSE 0 END + CASE crust WHEN 'Stuffed' THEN 2 ELSE 0 END) AS line_amount
FROM (SELECT order_id, n, i * 10 + n AS k, 1 + below(16, u(k, 'item') ** 1.5) AS item_id FROM draws, range(1, 5) t(n) WHERE n <= 1 + below(4, u(i, 'lines') ** 1.7))
JOIN menu USING (item_id);

COPY (FROM stores) TO 'stores.csv';
COPY (FROM menu) TO 'menu_items.csv';
COPY (FROM lines ORDER BY 1, 2) TO 'order_lines.csv';
COPY (
    SELECT order_id, placed AS placed_at, store AS store_id, 'P' || (3000 + below(620, u(i, 'customer') ** 1.4)) AS customer_id,
        service AS service_type, pick(['App', 'Website', 'Phone', 'Counter'][:CASE WHEN service = 'Delivery' THEN 3 ELSE 4 END], u(i, 'source') ** 1.3) AS order_source,
        pick(['Card', 'Cash', 'Mobile Wallet', 'Gift Card'], u(i, 'pay') ** 2.2) AS payment_method,
        CASE WHEN u(i, 'coupon') < 0.28 THEN pick(['FREEDIP', 'GAMEDAY', 'WELCOME', 'STUDENT'], u(i, 'code') ** 1.3) END AS coupon_code,
        total AS order_total,
        CASE WHEN service = 'Delivery' THEN round(total * 0.22 * u(i, 'tip'), 2) ELSE 0 END AS tip_amount,
        7 + below(10 + store % 7, u(i, 'make')) AS make_minutes,
        CASE WHEN service = 'Delivery' THEN 6 + below(28, u(i, 'drive') ** 1.4) END AS drive_minutes,
        CASE WHEN u(i, 'remake') < 0.06 THEN 'Yes' ELSE 'No' END AS remade
    FROM draws JOIN (SELECT order_id, sum(line_amount) AS total FROM lines GROUP BY 1) USING (order_id) ORDER BY 1
) TO 'orders.csv';
