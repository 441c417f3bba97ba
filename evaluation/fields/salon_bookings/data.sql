CREATE TABLE draws AS
SELECT i, TIMESTAMP '2024-01-02 09:00:00' + to_days(below(364, u(i, 'day') ** 0.92)) + to_minutes(15 * below(40, u(i, 'slot'))) AS starts,
    below(13, u(i, 'service') ** 1.35) AS service, below(11, u(i, 'staff') ** 1.2) AS staff, below(850, u(i, 'client') ** 1.4) AS client,
    pick(['Online', 'Phone', 'Instagram', 'Front desk'], u(i, 'source') ** 1.5) AS source,
    CASE WHEN u(i, 'miss') < 0.04 + 0.05 * (source = 'Instagram')::INT THEN 'Did not attend' WHEN u(i, 'cancel') < 0.1 THEN 'Cancelled' ELSE 'Completed' END AS state,
    state = 'Completed' AS done,
    [52, 28, 34, 68, 125, 160, 36, 42, 18, 55, 38, 70, 62][service + 1] + 4 * (2 - staff // 4) AS price,
    CASE WHEN done AND u(i, 'offer') < 0.2 THEN round(price * pick([0.1, 0.15, 0.2], u(i, 'off')), 2) ELSE 0 END AS off
FROM range(3300) t(i);

COPY (
    SELECT 'B' || (90000 + i) AS "Booking #", starts AS "Appointment start",
        starts::DATE - 1 - below(CASE WHEN service IN (3, 4, 5) THEN 45 ELSE 24 END, u(i, 'ahead') ** 1.5) AS "Date booked",
        CASE WHEN state = 'Cancelled' THEN starts::DATE - below(2, u(i, 'notice')) END AS "Date cancelled",
        state AS "Booking status", source AS "Booked via", 'C' || (1000 + client) AS "Client ref",
        CASE WHEN row_number() OVER (PARTITION BY client ORDER BY starts, i) = 1 AND u(client, 'new') < 0.6 THEN 'Y' ELSE 'N' END AS "First visit?",
        CASE WHEN u(client, 'asked') < 0.8 THEN pick(['Friend', 'Google', 'Passing by', 'Leaflet'], u(client, 'heard') ** 1.3) END AS "How did you hear about us?",
        ['Aimee', 'Bianca', 'Callum', 'Destiny', 'Elif', 'Freya', 'Gio', 'Hana', 'Indie', 'Jade', 'Kit'][staff + 1] AS "Team member",
        ['Director', 'Senior', 'Junior'][staff // 4 + 1] AS "Team member level",
        ['Clifton', 'Old Market', 'Southville'][staff % 3 + 1] AS "Location",
        ['Cut & finish', 'Gents cut', 'Blow dry', 'Root tint', 'Full highlights', 'Balayage', 'Gel manicure', 'Pedicure', 'Brow shape', 'Lash lift', 'Leg wax', 'Signature facial', 'Back massage'][service + 1] AS "Service name",
        ['Hair', 'Hair', 'Hair', 'Colour', 'Colour', 'Colour', 'Nails', 'Nails', 'Brows & lashes', 'Brows & lashes', 'Waxing', 'Spa', 'Spa'][service + 1] AS "Service category",
        [60, 30, 40, 75, 135, 180, 45, 50, 15, 55, 35, 60, 45][service + 1] + 5 * below(3, u(i, 'extra')) AS "Length, mins",
        price AS "Menu price £", off AS "Discount £", CASE WHEN done THEN price - off ELSE 0 END AS "Service sales £",
        CASE WHEN done AND u(i, 'retail') < 0.14 + 0.012 * staff THEN round(9 + 48 * u(i, 'basket'), 2) ELSE 0 END AS "Product sales £",
        CASE WHEN done THEN CASE WHEN u(i, 'tips') < 0.5 THEN round(price * (0.05 + 0.12 * u(i, 'tip')), 1) ELSE 0 END END AS "Gratuity £",
        CASE WHEN done THEN pick(['Card', 'Cash', 'Gift voucher'], u(i, 'pay') ** 2.8) END AS "Paid by",
        CASE WHEN price > 60 AND u(i, 'deposit') < 0.75 THEN 'Y' ELSE 'N' END AS "Deposit taken?",
        CASE WHEN done THEN CASE WHEN u(i, 'rebook') < 0.55 - 0.025 * staff THEN 'Y' ELSE 'N' END END AS "Rebooked?",
        CASE WHEN u(i, 'sms') < 0.85 THEN 'Y' ELSE 'N' END AS "SMS reminder sent?",
        CASE WHEN done AND u(i, 'review') < 0.4 THEN 1 + below(5, u(i, 'stars') ** 0.35) END AS "Review rating",
        ['teal', 'pink', 'amber', 'lilac'][staff % 4 + 1] AS "Calendar tag",
        CASE WHEN u(i, 'note') < 0.08 THEN pick(['Prefers quiet', 'Sensitive skin', 'Running late, called ahead'], u(i, 'text')) END AS "Notes"
    FROM draws ORDER BY starts, i
) TO 'appointments_export.csv';
