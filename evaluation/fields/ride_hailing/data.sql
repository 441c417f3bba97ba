CREATE MACRO zone(x) AS pick(['Downtown', 'Midtown', 'Airport', 'University', 'Old Town', 'Harbourfront', 'Tech Park', 'Westside', 'Stadium', 'Hillcrest'], x ** 1.4);

CREATE TABLE draws AS
SELECT i,
    TIMESTAMP '2025-01-01 00:00:00' + to_days(below(181, u(i, 'day') ** 0.9)) + to_seconds(below(86400, u(i, 'time') ** 0.7)) AS requested,
    below(45, u(i, 'driver') ** 1.2) AS driver,
    pick(['economy', 'comfort', 'xl', 'premium'], u(driver, 'tier') ** 1.5) AS tier,
    CASE WHEN u(i, 'status') < 0.09 THEN 'rider_cancelled' WHEN u(i, 'status') < 0.135 THEN 'driver_cancelled' ELSE 'completed' END AS state,
    state = 'completed' AS done,
    round(0.8 + 24 * u(i, 'km') ** 2.2, 2) AS km,
    requested + to_minutes(1 + below(13, u(i, 'wait') ** 1.4)) AS picked_up,
    pick([1.0, 1.0, 1.0, 1.0, 1.0, 1.2, 1.5, 2.0], u(i, 'surge') ** 1.2) AS surge,
    round((3 + km * (1.1 + 0.3 * u(i, 'fare'))) * surge * CASE tier WHEN 'premium' THEN 2 WHEN 'xl' THEN 1.5 WHEN 'comfort' THEN 1.25 ELSE 1 END, 2) AS fare,
    pick(['card', 'wallet', 'cash', 'corporate'], u(i, 'pay') ** 1.8) AS pay
FROM range(3000) t(i);

COPY (
    SELECT 'T' || (8100000 + row_number() OVER (ORDER BY requested, i)) AS tripId,
        requested AS requestedAt,
        CASE WHEN done THEN picked_up END AS pickupAt,
        CASE WHEN done THEN picked_up + to_minutes(3 + below(km, 1.4 + 1.4 * u(i, 'speed'))) END AS dropoffAt,
        'D-' || (301 + driver) AS driverId,
        'R-' || (5000 + below(800, u(i, 'rider') ** 1.5)) AS riderId,
        tier AS serviceTier,
        zone(u(i, 'from')) AS puZone,
        zone(u(i, 'to')) AS doZone,
        state AS tripStatus,
        CASE WHEN done THEN 1 + below(if(tier = 'xl', 6, 4), u(i, 'pax') ** 2) END AS paxCount,
        CASE WHEN done THEN km END AS distKm,
        surge AS surgeMult,
        CASE WHEN done THEN fare END AS fareAmt,
        CASE WHEN done THEN round(fare * greatest(0, 0.42 * u(i, 'tip') - if(pay = 'cash', 0.32, 0.16)), 2) END AS tipAmt,
        CASE WHEN done THEN round(fare * (0.68 + 0.1 * u(driver, 'cut')), 2) END AS driverPayout,
        pay AS payMethod,
        CASE WHEN u(i, 'promo') < 0.14 THEN pick(['WELCOME', 'COMMUTE10', 'NIGHTOWL', 'REFER5'], u(i, 'code')) END AS promoCode,
        (u(i, 'booked') < 0.12)::INT AS isPrebooked,
        CASE WHEN done AND u(i, 'rated') < 0.7 THEN 1 + below(5, u(i, 'stars') ** (0.15 + 0.25 * u(driver, 'manner'))) END AS starRating
    FROM draws ORDER BY requested, i
) TO 'trips.csv';
