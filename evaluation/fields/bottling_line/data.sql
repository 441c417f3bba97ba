CREATE TABLE draws AS
SELECT i, below(3, u(i, 'shift') ** 1.2) AS turn, below(4, u(i, 'line') ** 1.15) AS line, below(8, u(i, 'product') ** 1.3) AS drink,
    TIMESTAMP '2024-01-01 06:00:00' + to_days(below(365, u(i, 'day'))) + to_minutes(480 * turn + below(240, u(i, 'minute'))) AS started,
    1000 * (12 + below(36, u(i, 'plan'))) AS planned,
    CASE WHEN u(i, 'stop') < 0.5 + 0.05 * line THEN 4 + below(110, u(i, 'down') ** 2.2) ELSE 0 END AS down,
    round(planned * (0.95 + 0.1 * u(i, 'fill') - down / 900))::INT AS filled,
    pick([330, 500, 500, 750, 1500], u(i, 'size')) AS size
FROM range(2600) t(i);

COPY (
    SELECT 'B24-' || (10000 + row_number() OVER (ORDER BY started, i)) AS BATCH_NO,
        started AS RUN_START,
        started + to_minutes(planned // (230 - 20 * line) + down) AS RUN_END,
        'Line ' || (line + 1) AS LINE,
        ['Morning', 'Afternoon', 'Night'][turn + 1] AS SHIFT,
        ['Abel Rocha', 'Bina Shah', 'Colm Reilly', 'Dora Kiss', 'Emeka Udo', 'Fran Tully', 'Goran Ilic', 'Hope Mensah', 'Ian Platt', 'Jola Wrobel', 'Kofi Addo', 'Lucia Ferro'][4 * turn + 1 + below(4, u(i, 'operator'))] AS OPERATOR,
        ['Still Water', 'Sparkling Water', 'Classic Cola', 'Diet Cola', 'Cloudy Lemonade', 'Orange Juice', 'Apple Juice', 'Peach Iced Tea'][drink + 1] AS PRODUCT,
        ['Water', 'Water', 'Carbonated Soft Drink', 'Carbonated Soft Drink', 'Carbonated Soft Drink', 'Juice', 'Juice', 'Tea'][drink + 1] AS PRODUCT_FAMILY,
        pick(['PET', 'Glass', 'Aluminium'], u(i, 'material') ** 1.8) AS BOTTLE_MATERIAL,
        size AS BOTTLE_SIZE_ML,
        planned AS PLANNED_BOTTLES,
        filled AS FILLED_BOTTLES,
        round(filled * (0.002 + (0.025 + 0.006 * line + 0.004 * turn) * u(i, 'reject') ** 2))::INT AS REJECTED_BOTTLES,
        down AS DOWNTIME_MIN,
        CASE WHEN down > 0 THEN pick(['Filler Jam', 'Labeller Fault', 'Capper Fault', 'Material Shortage', 'Conveyor Blockage', 'Power Dip'], u(i, 'cause') ** 1.5) END AS DOWNTIME_REASON,
        CASE WHEN u(i, 'change') < 0.4 THEN 15 + below(50 + 8 * line, u(i, 'setup')) END AS CHANGEOVER_MIN,
        round(filled * (0.008 + 0.001 * line + 0.004 * u(i, 'power')), 1) AS ENERGY_KWH,
        CASE WHEN u(i, 'hold') < 0.05 + 0.008 * drink THEN 'Yes' ELSE 'No' END AS QA_HOLD
    FROM draws ORDER BY started, i
) TO 'bottling_runs.csv';
