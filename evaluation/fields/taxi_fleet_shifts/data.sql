CREATE TABLE draws AS
SELECT i, below(22, u(i, 'driver') ** 1.2) AS driver, below(28, u(i, 'cab')) AS cab,
    below(3, u(i, 'shift') ** 1.25) AS shift,
    TIMESTAMP '2024-07-01 05:00:00' + to_days(below(365, u(i, 'day'))) + to_hours(7 * shift) + to_minutes(5 * below(36, u(i, 'start'))) AS started,
    330 + below(370, u(i, 'length')) AS minutes,
    4 + below(minutes / 26, 0.25 + 0.75 * u(i, 'trips')) AS trips,
    round(trips * (4 + 5 * u(i, 'km')), 1) AS hired,
    round(hired * (0.25 + 0.5 * u(i, 'empty') + 0.01 * driver), 1) AS vacant,
    round(trips * 3.5 + hired * (1.7 + 0.2 * shift), 2) AS fares
FROM range(2800) t(i)
QUALIFY row_number() OVER (PARTITION BY driver, started::DATE ORDER BY i) = 1
    AND row_number() OVER (PARTITION BY cab, started::DATE ORDER BY i) = 1;

COPY (
    SELECT 'SH-' || (10000 + row_number() OVER (ORDER BY started, i)) AS "Shift No",
        started AS "Shift Start", started + to_minutes(minutes) AS "Shift End",
        ['Morning', 'Afternoon', 'Night'][shift + 1] AS "Shift Type",
        3100 + driver AS "Driver ID",
        ['Abdi Warsame', 'Bela Horvat', 'Chen Wei', 'Dina Kaplan', 'Emeka Udo', 'Franco Belli', 'Gurpreet Gill', 'Hasan Demir', 'Ivy Laurent', 'Jorge Pinto', 'Karim Saleh',
            'Lena Wojcik', 'Moses Tetteh', 'Nadia Popa', 'Oscar Lund', 'Priya Nair', 'Quentin Roy', 'Rosa Mejia', 'Sami Aalto', 'Tariq Aziz', 'Uma Thapa', 'Viktor Sokol'][driver + 1] AS "Driver Name",
        CASE WHEN driver % 3 = 0 THEN 'Employee' ELSE 'Lease' END AS "Contract Type",
        'TX' || (401 + cab) AS "Vehicle No",
        ['Toyota Prius', 'Skoda Octavia', 'Kia Niro', 'Ford Tourneo', 'Tesla Model 3'][cab % 5 + 1] AS "Vehicle Model",
        ['Hybrid', 'Diesel', 'Electric', 'Diesel', 'Electric'][cab % 5 + 1] AS "Fuel Type",
        ['Central', 'Eastside', 'Harbour', 'Northfield'][cab % 4 + 1] AS "Depot",
        trips AS "Trips Completed", below(4, u(i, 'cancel') ** 3) AS "Trips Cancelled",
        hired AS "Hired Km", vacant AS "Empty Km", fares AS "Fare Total",
        round(fares * (0.03 + 0.1 * u(i, 'tips')), 2) AS "Tips",
        round((hired + vacant) * [0.08, 0.12, 0.05, 0.16, 0.045][cab % 5 + 1] * (0.9 + 0.2 * u(i, 'fuel')), 2) AS "Fuel Cost",
        CASE WHEN u(i, 'late') < 0.06 + 0.008 * driver THEN 'Yes' ELSE 'No' END AS "Late Return",
        CASE WHEN u(i, 'incident') < 0.09 THEN pick(['Parking Ticket', 'Breakdown', 'Fare Evasion', 'Collision'], u(i, 'what') ** 1.3) END AS "Incident Type",
        CASE WHEN u(i, 'rated') < 0.85 THEN round(3.4 + 1.6 * u(i, 'rating') ** 0.6, 1) END AS "Passenger Rating"
    FROM draws ORDER BY started, i
) TO 'shifts.csv';
