CREATE TABLE draws AS
SELECT i,
    i // 3 + below(2, u(i, 'order')) AS ord,
    TIMESTAMP '2025-03-03 06:00:00' + to_days(below(91, u(ord, 'day'))) + to_seconds(below(55800, u(ord, 'time')) + below(900, u(i, 'time'))) AS started,
    below(12, u(ord, 'picker') ** 1.25) AS picker,
    below(20, u(i, 'item') ** 1.4) AS item,
    1 + below(24, u(i, 'qty') ** 2.2) AS qty,
    u(i, 'short') < 0.05 + 0.004 * item AS short,
    CASE WHEN short THEN below(qty, u(i, 'found')) ELSE qty END AS picked
FROM range(2900) t(i);

COPY (
    SELECT 9100000 + i AS "task_no",
        'SO' || (56000 + ord) AS "order_no",
        pick(['Northway Stores', 'Pantry Direct', 'Hobb & Lane', 'QuickMart', 'Elm Wholesale'], u(ord, 'client') ** 1.4) AS "cust_name",
        pick(['Standard', 'Next Day', 'Same Day'], u(ord, 'service') ** 1.8) AS "ship_priority",
        'SKU-' || (3000 + item) AS "sku",
        ['Paper Towels', 'Whole Milk', 'Frozen Peas', 'Cola Cans', 'Basmati Rice', 'Dish Soap', 'Cheddar', 'Ice Cream', 'Spring Water', 'Pasta',
            'Bin Liners', 'Yoghurt', 'Fish Fingers', 'Orange Squash', 'Olive Oil', 'Bleach', 'Butter', 'Oven Chips', 'Tonic Water', 'Oats'][item + 1] AS "item_desc",
        ['Bulk', 'Chilled', 'Freezer', 'Pallet Rack', 'Mezzanine'][item % 5 + 1] AS "pick_zone",
        ['Ade Bankole', 'Bea Torres', 'Colm Reilly', 'Dana Pop', 'Emil Novak', 'Faye Lister', 'Gus Amadi', 'Hira Shah', 'Igor Bilak', 'Jo Tran', 'Kit Mercer', 'Luz Prado'][picker + 1] AS "operator",
        CASE WHEN picker % 3 = 2 THEN 'Agency' ELSE 'Permanent' END AS "labor_type",
        CASE WHEN hour(started) < 14 THEN 'Early' ELSE 'Late' END AS "shift",
        pick(['RF Scanner', 'Voice', 'Pick-to-Light'], u(i, 'method') ** 1.4) AS "pick_method",
        started AS "start_ts",
        started + to_seconds(15 + 3 * picked + below(90 + 8 * picker, u(i, 'secs'))) AS "confirm_ts",
        qty AS "qty_ord",
        picked AS "qty_picked",
        round(picked * (0.3 + 4 * u(item, 'weight')), 2) AS "wgt_kg",
        4 + below(70 + 15 * (item % 5), u(i, 'walk')) AS "travel_dist_m",
        short::INT AS "short_flag",
        CASE WHEN short THEN pick(['Bin empty', 'Damaged', 'Out of date', 'Location blocked'], u(i, 'why') ** 1.6) END AS "short_reason",
        (u(i, 'error') < 0.025 + 0.003 * picker)::INT AS "mispick_flag"
    FROM draws ORDER BY started, i
) TO 'pick_tasks.csv';
